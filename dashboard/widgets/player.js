// Users' text enters as text nodes only.

const SVG = "http://www.w3.org/2000/svg";
const MOVES = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, End: 1e6, Home: -1e6 };

const FRAME = `<svg role="img"></svg>
  <p aria-live="polite"><b></b> <span></span></p>
  <nav>
    <button name="back">◀ Back</button><button name="step">Step ▶</button><button name="play">Play</button>
    <input type="range" min="1" aria-label="Step"><output></output><button name="present">Present</button>
  </nav>`;

function child(group, tag, wanted) {
  const found = group.querySelector(tag);
  if (!wanted) return found?.remove();
  return found ?? group.appendChild(document.createElementNS(SVG, tag));
}

function draw(group, { x = 0, y = 0, w, h, fill, stroke, text, path, ...look }) {
  group.style.transform = `translate(${x}px, ${y}px)`;
  const shape = child(group, path === undefined ? "rect" : "path", w !== undefined || path !== undefined);
  if (shape) {
    const size = { x: -w / 2, y: -h / 2, width: w, height: h, rx: look.radius ?? 5 };
    for (const [name, value] of Object.entries(path === undefined ? size : { d: path }))
      shape.setAttribute(name, value);
    Object.assign(shape.style, {
      fill: fill ?? "none",
      stroke: stroke ?? "none",
      strokeWidth: look.width ?? 1,
      strokeDasharray: look.dashed ? "6 7" : "",
    });
  }
  const words = child(group, "text", text);
  if (words) {
    words.textContent = text;
    Object.assign(words.style, {
      fill: look.colour ?? "currentColor",
      textAnchor: look.anchor ?? "start",
      fontWeight: look.bold ? 600 : 400,
    });
  }
}

export default function ({ parentElement, data }) {
  let root = parentElement.querySelector(".player");
  if (!root) {
    root = parentElement.appendChild(document.createElement("div"));
    Object.assign(root, { className: "player", tabIndex: 0, innerHTML: FRAME, groups: new Map() });
    Object.assign(root, { role: "group", ariaLabel: "Player", step: data.start });
  }
  const find = (selector) => root.querySelector(selector);
  const [svg, scrubber, play] = [find("svg"), find("input"), find("[name=play]")];
  const [marks, last] = [JSON.parse(data.marks), data.steps.length];
  let timer;

  function show(wanted) {
    root.step = Math.max(1, Math.min(wanted, last));
    const step = data.steps[root.step - 1];
    const shown = new Map(step.marks.map((number) => marks[number]));
    for (const [key, group] of root.groups) if (!shown.has(key)) root.groups.delete(key), group.remove();
    let next = svg.firstChild;
    for (const [key, mark] of shown) {
      if (!root.groups.has(key)) root.groups.set(key, document.createElementNS(SVG, "g"));
      const group = root.groups.get(key);
      if (group.mark !== mark) draw(group, (group.mark = mark));
      if (group === next) next = next.nextSibling;
      else svg.insertBefore(group, next);
    }
    svg.ariaLabel = find("b").textContent = `${step.term}.`;
    find("span").textContent = step.text;
    find("output").textContent = `${(scrubber.value = root.step)} of ${last}`;
    link(root.step);
  }

  function link(step) {
    const url = new URL(location);
    if (step > 1) url.searchParams.set("step", step);
    else url.searchParams.delete("step");
    const differs = url.searchParams.get("step") !== new URL(location).searchParams.get("step");
    if (data.linked && differs) history.replaceState(history.state, "", url);
  }

  function pause() {
    timer = clearTimeout(timer);
    play.textContent = "Play";
  }

  function advance(step) {
    show(step);
    // A sentence needs time to be read; a boundary only to be seen.
    const pace = data.linked ? 1500 + 35 * data.steps[root.step - 1].text.length : 450;
    if (root.step < last) timer = setTimeout(() => advance(root.step + 1), pace);
    else pause();
  }

  const go = (step) => (pause(), show(step));
  find("[name=back]").onclick = () => go(root.step - 1);
  find("[name=step]").onclick = () => go(root.step + 1);
  scrubber.oninput = () => go(+scrubber.value);
  play.onclick = () => {
    if (timer) return pause();
    play.textContent = "Pause";
    advance(root.step < last ? root.step + 1 : 1);
  };
  find("[name=present]").onclick = () =>
    document.fullscreenElement ? document.exitFullscreen() : root.requestFullscreen();

  // A presenter's clicker sends its keys to whatever has the focus.
  function onKey(event) {
    const { top, bottom } = root.getBoundingClientRect();
    const inView = top < innerHeight * 0.6 && bottom > innerHeight * 0.4;
    const paging = event.key.startsWith("Page") && !event.target.matches("input, textarea");
    const ours = event.composedPath().includes(root) || (inView && (paging || event.target === document.body));
    if (!(event.key in MOVES) || !ours || event.altKey || event.defaultPrevented) return;
    event.preventDefault();
    go(root.step + MOVES[event.key]);
  }

  svg.setAttribute("viewBox", `0 0 ${data.width} ${data.height}`);
  svg.style.minWidth = `${(data.width * 12) / 18}px`; // no text is under 12 pixels
  scrubber.max = last;
  pause();
  show(data.linked ? root.step : last);
  document.addEventListener("keydown", onKey);
  const keeper = setInterval(() => link(root.step), 500); // the server writes the link without it
  root.leave?.();
  root.leave = () => (pause(), clearInterval(keeper), document.removeEventListener("keydown", onKey));
  return () => (root.leave(), link(1));
}
