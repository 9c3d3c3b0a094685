// Plotly selects the point that it last hovered over, and a finger does not hover before it taps.
window.hoversOnTouch ??= !document.addEventListener(
  "touchstart",
  ({ target, touches: [{ clientX, clientY }] }) => {
    if (!target.closest(".js-plotly-plot")) return;
    target.dispatchEvent(new MouseEvent("mousemove", { clientX, clientY, bubbles: true }));
  },
  { capture: true, passive: true },
);
