// Things that Streamlit's own elements get wrong. It runs once for each tab.
if (!window.pimaLab) {
  window.pimaLab = true;

  // Plotly selects the point that it last hovered over, and a finger does not hover before it taps.
  const hover = ({ target, touches: [{ clientX, clientY }] }) =>
    target.closest(".js-plotly-plot") &&
    target.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, bubbles: true }));
  document.addEventListener("touchstart", hover, { capture: true, passive: true });

  // A page's address may come a moment before its settings. Back must not stop at the bare one.
  const push = history.pushState.bind(history);
  history.pushState = (state, title, address) =>
    !location.search && new URL(address, location).pathname === location.pathname
      ? history.replaceState(state, title, address)
      : push(state, title, address);

  // A diagram shrinks to fit, but no further than leaves its text 12 pixels high.
  const keepLegible = (svg) => {
    const sizes = [...svg.querySelectorAll("text")].map((text) => text.getAttribute("font-size"));
    const { width, height } = svg.viewBox.baseVal;
    const legible = (length) => (length * 12) / Math.min(...sizes);
    const least = `${Math.ceil(legible(width))}px`;
    if (svg.style.minWidth !== least) svg.style.minWidth = least;
    svg.style.setProperty("--least-height", `${legible(height)}px`);
    svg.style.setProperty("--own-width", `${width}px`);
    const frame = svg.closest('[class*="st-key-diagram-"]');
    frame?.toggleAttribute("data-too-wide", parseInt(least) > frame.clientWidth);
  };

  // When building starts, the model above gives way, and the tools would be left off the screen.
  let tools = null;
  const showTools = () => {
    const [before, now] = [tools, (tools = document.querySelector(".st-key-tools"))];
    if (now && !before) setTimeout(() => now.scrollIntoView({ block: "nearest" }), 150);
  };

  // A button may go, or be disabled, once it is pressed. The focus then stays with what held it.
  let pressed = [];
  const notePress = (event) => {
    if (event.target.closest('input, textarea, [role="dialog"]')) return;
    if (["Enter", " "].includes(event.key)) pressed = event.composedPath().filter((part) => part.style);
    else if (event.key === "Tab") pressed = [];
  };
  document.addEventListener("keydown", notePress, true);
  document.addEventListener("pointerdown", () => (pressed = []), true);
  const keepFocus = () => {
    const isLost = () => document.activeElement === document.body || document.activeElement.disabled;
    for (const part of pressed.slice(0, pressed.indexOf(document.body))) {
      if (!isLost()) return;
      if (part.tabIndex < 0 && !part.hasAttribute("tabindex") && part.checkVisibility()) {
        part.tabIndex = -1;
        part.addEventListener("blur", () => part.removeAttribute("tabindex"), { once: true });
      }
      part.focus({ preventScroll: true });
    }
  };

  // Plotly's Play button answers the mouse alone.
  const offerToKeys = (button) => {
    button.tabIndex = 0;
    button.role = "button";
    button.onkeydown = (event) => {
      if (!["Enter", " "].includes(event.key)) return;
      event.preventDefault();
      button.dispatchEvent(new MouseEvent("click"));
    };
  };

  const check = () => {
    document.querySelectorAll('[data-testid="stGraphVizChart"] svg').forEach(keepLegible);
    document.querySelectorAll(".updatemenu-button:not([role])").forEach(offerToKeys);
    // The arrow keys scroll a grid, so its scroller would be a second stop for Tab, with no name.
    document.querySelectorAll(".dvn-scroller:not([tabindex])").forEach((own) => (own.tabIndex = -1));
    showTools();
    keepFocus();
  };
  window.addEventListener("resize", check);
  const watched = { childList: true, subtree: true, attributeFilter: ["viewBox", "disabled", "inert"] };
  new MutationObserver(check).observe(document.body, watched);
}
