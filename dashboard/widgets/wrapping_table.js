// Users' text enters as text nodes only.

function add(parent, tag, properties = {}) {
  return parent.appendChild(Object.assign(document.createElement(tag), properties));
}

export default function ({ parentElement, data, setTriggerValue }) {
  const box = parentElement.querySelector(".box") ?? add(parentElement, "div", { className: "box" });

  function fit() {
    box.classList.remove("narrow");
    box.classList.toggle("narrow", box.scrollWidth > box.clientWidth);
    box.tabIndex = box.scrollHeight > box.clientHeight ? 0 : -1; // to scroll it with the keys
  }

  function draw() {
    const [focused, { scrollTop }] = [box.getRootNode().activeElement?.id, box];
    const [by, sign] = box.order ?? [];
    const places = data.columns[0].texts.map((_, place) => place);
    const keys = data.columns.find(({ name }) => name === by)?.keys;
    if (keys) places.sort((a, b) => sign * (keys[a] - keys[b]));
    box.replaceChildren();
    const table = add(box, "table", { ariaLabel: data.alt });
    const head = add(add(table, "thead"), "tr");
    for (const { name, help, keys, button } of data.columns) {
      const cell = add(head, "th", { title: help, className: keys ? "number" : "" });
      if (!keys) {
        cell[button ? "ariaLabel" : "textContent"] = name;
        continue;
      }
      if (name === by) cell.ariaSort = sign < 0 ? "descending" : "ascending";
      const arrow = name === by ? (sign < 0 ? " ↓" : " ↑") : "";
      add(cell, "button", { id: `sort ${name}`, textContent: name + arrow }).onclick = () => {
        box.order = [name, name === by ? -sign : -1];
        draw();
      };
    }
    const body = add(table, "tbody");
    for (const place of places) {
      const line = add(body, "tr");
      for (const { name, texts, keys, button } of data.columns) {
        const className = button ? "action" : keys ? "number" : name === "If" ? "if" : "";
        const cell = add(line, "td", { className, textContent: button ? "" : texts[place] });
        cell.dataset.name = name;
        if (!button) continue;
        const id = `${name} ${place}`;
        const ariaLabel = `${texts[place]}: ${data.names[place] ?? `rule ${place + 1}`}`;
        add(cell, "button", { id, ariaLabel, textContent: texts[place] }).onclick = () =>
          box.send("clicked", [name, place]);
      }
    }
    box.style.maxHeight = `${data.height}px`;
    fit();
    box.scrollTop = scrollTop;
    box.getRootNode().getElementById(focused)?.focus({ preventScroll: true });
  }
  Object.assign(box, { role: "group", ariaLabel: data.alt, send: setTriggerValue });
  // The same lines keep their buttons, so that the focus can come back to one from a dialog.
  const lines = JSON.stringify(data);
  if (box.lines !== lines) draw();
  box.lines = lines;
  let width = box.offsetWidth;
  const watcher = new ResizeObserver(() => {
    if (width !== (width = box.offsetWidth)) requestAnimationFrame(fit);
  });
  watcher.observe(box);
  return () => watcher.disconnect();
}
