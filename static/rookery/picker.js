// Makes each .picker (castles/picker.py) a combobox. A select stays in the form, hidden, and holds the choice.
// A text box holds its own.

const { announce, isComposing, labelOf, searchByName } = window.nameSearch;

function make(tag, attributes, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, value);
  element.append(...children);
  return element;
}

class Combobox {
  offered = [];
  active = -1;
  // The arrow keys chose the active name, so Tab may take it even though others fit.
  hasMoved = false;

  constructor(box) {
    this.words = box.dataset;
    this.select = box.querySelector("select");
    this.input = this.select ? this.replaceSelect() : box.querySelector("input");
    this.source = this.select ?? this.input.list;
    const { input } = this;
    const label = input.labels[0]?.textContent.trim() ?? input.ariaLabel;
    this.list = make("ul", { id: `${input.id}-names`, role: "listbox", "aria-label": label, tabindex: -1, hidden: "" });
    this.status = make("p", { role: "status", class: "visually-hidden" });
    box.append(this.list, this.status);
    input.removeAttribute("list");
    input.setAttribute("role", "combobox");
    input.setAttribute("aria-autocomplete", "list");
    input.setAttribute("aria-controls", this.list.id);
    input.setAttribute("aria-expanded", false);
    input.setAttribute("autocapitalize", "off");
    input.spellcheck = false;

    input.addEventListener("focus", () => this.select?.value && input.select());
    input.addEventListener("click", () => this.list.hidden && this.open());
    input.addEventListener("input", () => {
      this.store(null);
      this.open();
    });
    input.addEventListener("keydown", (event) => this.handleKey(event));
    input.addEventListener("blur", () => this.leave());
    // Keep the focus in the text box, whose blur would close the list before the click.
    this.list.addEventListener("mousedown", (event) => event.preventDefault());
    this.list.addEventListener("click", ({ target }) => {
      const index = [...this.list.children].indexOf(target.closest("li"));
      if (index >= 0) this.choose(this.offered[index]);
    });
    // Going back, a browser restores the select's choice after this script has run.
    if (this.select) addEventListener("pageshow", () => document.activeElement === input || this.showChoice());
  }

  replaceSelect() {
    const { select } = this;
    const input = make("input", { type: "text", autocomplete: "off" });
    for (const name of ["id", "required", "disabled", "aria-label", "aria-describedby", "aria-invalid"]) {
      if (select.hasAttribute(name)) input.setAttribute(name, select.getAttribute(name));
      if (name !== "disabled") select.removeAttribute(name);
    }
    input.placeholder = select.querySelector("option[value='']")?.text ?? "";
    select.hidden = true;
    select.before(input);
    this.input = input;
    this.showChoice();
    return input;
  }

  showChoice() {
    if (this.select.value) this.input.value = labelOf(this.select.selectedOptions[0]);
  }

  open() {
    const typed = this.select?.value ? "" : this.input.value;
    const options = [...this.source.options].filter((option) => option.value);
    this.offered = searchByName(options, typed);
    this.list.replaceChildren(
      ...this.offered.map((option, index) => {
        const note = option.dataset.note ? [" ", make("small", {}, option.dataset.note)] : [];
        return make("li", { id: `${this.list.id}-${index}`, role: "option" }, labelOf(option), ...note);
      }),
    );
    this.list.hidden = !this.offered.length;
    this.input.setAttribute("aria-expanded", !this.list.hidden);
    this.hasMoved = false;
    this.list.scrollTop = 0;
    this.list.scrollIntoView({ block: "nearest" });
    this.activate(typed.trim() ? 0 : this.offered.findIndex((option) => option.value === this.select?.value));
    announce(this.status, this.words, this.offered.length);
  }

  close() {
    this.offered = [];
    this.list.hidden = true;
    this.list.replaceChildren();
    this.activate(-1);
    this.input.setAttribute("aria-expanded", false);
    announce(this.status, this.words, null);
  }

  activate(index) {
    this.list.querySelector("[aria-selected]")?.removeAttribute("aria-selected");
    const item = this.list.children[index];
    this.active = item ? index : -1;
    if (!item) return this.input.removeAttribute("aria-activedescendant");
    item.setAttribute("aria-selected", true);
    item.scrollIntoView({ block: "nearest" });
    this.input.setAttribute("aria-activedescendant", item.id);
  }

  store(option) {
    if (!this.select) return;
    this.select.value = option?.value ?? "";
    this.input.setCustomValidity(option || !this.input.value.trim() ? "" : this.words.unchosen);
  }

  choose(option) {
    this.input.value = labelOf(option);
    this.store(option);
    this.close();
    (this.select ?? this.input).dispatchEvent(new Event("change", { bubbles: true }));
  }

  leave() {
    if (this.select && this.offered.length === 1 && this.active === 0) this.choose(this.offered[0]);
    else this.close();
  }

  handleKey(event) {
    if (isComposing(event)) return;
    const step = { ArrowDown: 1, ArrowUp: -1 }[event.key];
    const option = this.offered[this.active];
    if (step) {
      event.preventDefault();
      const wasOpen = !this.list.hidden;
      if (!wasOpen) this.open();
      const count = this.offered.length;
      if (this.active < 0) this.activate(step > 0 ? 0 : count - 1);
      else if (wasOpen) this.activate((this.active + step + count) % count);
      this.hasMoved = true;
    } else if (event.key === "Enter" && option) {
      event.preventDefault();
      this.choose(option);
    } else if (event.key === "Tab" && option && (this.hasMoved || this.offered.length === 1)) {
      this.choose(option);
    } else if (event.key === "Escape") {
      this.close();
    }
  }
}

const comboboxes = new WeakSet();

function setUp() {
  for (const box of document.querySelectorAll(".picker")) {
    if (!comboboxes.has(box)) new Combobox(box);
    comboboxes.add(box);
  }
}

setUp();
new MutationObserver(setUp).observe(document.body, { childList: true, subtree: true });
