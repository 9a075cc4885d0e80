// Plays the recordings that replay.rs wrote into the page. Users' text is only ever set as text.

/**
 * @typedef {object} Glyph
 * @property {string} text
 * @property {"wall" | "ground" | "mark" | "piece" | "walker"} role
 */

/**
 * One case. Step 0 is the start, and step n follows the nth move.
 * @typedef {object} Recording
 * @property {string | null} cost As text, since it may not fit a number. Null if there is no solution.
 * @property {string} output
 * @property {string[]} labels
 * @property {number[]} moves The index of each move's label.
 * @property {string} costs What each step costs, parted by spaces.
 * @property {boolean} isText The picture is one column, whose glyphs are lines.
 * @property {number} rows Of the tallest picture.
 * @property {number} columns Of the widest picture.
 * @property {Glyph[]} glyphs The first is for cells outside the picture.
 * @property {string} start The glyph of each cell at the start, in base 36.
 * @property {number} startColumns
 * @property {number} digits For each cell of `start`.
 * @property {number[]} counts How many of the changes each move makes.
 * @property {[number, number, number][]} changes A row, a column and its new glyph.
 * @property {([number, number] | null)[][]} trails Each walker's row and column at each step.
 */

/**
 * @typedef {object} View
 * @property {(changed: Set<number>, from: number) => void} update Shows the current step, after it came from another.
 */

const ROW_HEIGHT = 28;
const LARGEST_TILE = 110;
const SMALLEST_LETTERED_TILE = 9;
/** No canvas may be wider or taller on any browser. */
const LARGEST_CANVAS = 4096;
const HUES = [4, 212, 145, 38, 275, 182, 325, 85, 240, 20, 165, 300, 55, 198];
const ARROWS = ["^", ">", "v", "<"];
const darkness = matchMedia("(prefers-color-scheme: dark)");

/**
 * @template {HTMLElement} T
 * @param {string} id
 * @param {new () => T} kind
 * @returns {T}
 */
function byId(id, kind) {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`the page has no ${id}`);
  return element;
}

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** The picture at one step of a recording. It reaches another by making or undoing the changes in between. */
class FrameDiff {
  /** @param {Recording} recording */
  constructor(recording) {
    const { rows, columns, start, startColumns, digits, counts, changes } = recording;
    this.recording = recording;
    this.step = 0;
    this.cells = new Uint32Array(rows * columns);
    for (let at = 0; at * digits < start.length; at++) {
      const glyph = Number.parseInt(start.slice(at * digits, (at + 1) * digits), 36);
      this.cells[Math.floor(at / startColumns) * columns + (at % startColumns)] = glyph;
    }
    /** The glyph that each change replaced, once it has been made. */
    this.replaced = new Uint32Array(changes.length);
    /** How many changes are made by each step. */
    this.made = [0];
    for (const count of counts) this.made.push(this.made[this.made.length - 1] + count);
  }

  /**
   * @param {number} step
   * @returns {Set<number>} The cells that may have changed.
   */
  seek(step) {
    const changed = new Set();
    const [from, to] = [this.made[this.step], this.made[step]];
    for (let change = from; change < to; change++) {
      const at = this.placeOf(change);
      this.replaced[change] = this.cells[at];
      this.cells[at] = this.recording.changes[change][2];
      changed.add(at);
    }
    for (let change = from - 1; change >= to; change--) {
      this.cells[this.placeOf(change)] = this.replaced[change];
      changed.add(this.placeOf(change));
    }
    this.step = step;
    return changed;
  }

  /** @returns {Map<number, number>} The cells that the last move changed, with the glyphs that they had. */
  lastChanged() {
    const before = new Map();
    for (let change = this.made[Math.max(0, this.step - 1)]; change < this.made[this.step]; change++) {
      before.set(this.placeOf(change), this.replaced[change]);
    }
    return before;
  }

  /** @param {number} change */
  placeOf(change) {
    const [row, column] = this.recording.changes[change];
    return row * this.recording.columns + column;
  }
}

/** Lines of text, with the words that the last move changed picked out. */
class TextView {
  /**
   * @param {FrameDiff} diff
   * @param {HTMLElement} stage
   */
  constructor(diff, stage) {
    const { rows, glyphs } = diff.recording;
    const longest = glyphs.reduce((most, glyph) => Math.max(most, glyph.text.length), 1);
    const size = Math.min(stage.clientWidth / (0.64 * longest), stage.clientHeight / (1.55 * rows));
    const block = make("div", "text");
    block.style.fontSize = `${Math.max(12, Math.min(40, Math.floor(size)))}px`;
    block.style.minWidth = `${longest}ch`;
    this.diff = diff;
    this.lines = Array.from(diff.cells, () => block.appendChild(make("div", "")));
    /** @type {number[]} */
    this.marked = [];
    stage.replaceChildren(block);
    this.update(new Set(diff.cells.keys()));
  }

  /** @param {Set<number>} changed */
  update(changed) {
    const { glyphs } = this.diff.recording;
    const before = this.diff.lastChanged();
    for (const row of new Set([...changed, ...this.marked, ...before.keys()])) {
      const { text } = glyphs[this.diff.cells[row]];
      const old = before.get(row);
      if (old === undefined) this.lines[row].textContent = text;
      else this.lines[row].replaceChildren(markChanges(glyphs[old].text, text));
    }
    this.marked = [...before.keys()];
  }
}

/**
 * @param {string} before
 * @param {string} after
 */
function markChanges(before, after) {
  const [old, words] = [before, after].map((text) => text.split(/( +)/));
  const line = document.createDocumentFragment();
  words.forEach((word, at) => {
    const isKept = word === old[at] || word === old[old.length - words.length + at] || word.trim() === "";
    line.append(isKept ? word : make("mark", "", word));
  });
  return line;
}

/**
 * @typedef {object} Look
 * @property {"none" | "flat" | "tile" | "block" | "disc" | "ring"} shape Blocks of one glyph join their neighbours.
 * @property {string} fill
 * @property {string} text
 * @property {string} ink
 */

/**
 * @param {Recording} recording
 * @param {(name: string) => string} colour
 * @returns {Look[]}
 */
function looksOf({ glyphs, start, digits }, colour) {
  const isDark = darkness.matches;
  const isNumber = (/** @type {string} */ text) => /^-?\d+$/.test(text);
  const numbers = glyphs.filter((glyph) => isNumber(glyph.text)).map((glyph) => Number(glyph.text));
  const least = numbers.reduce((a, b) => Math.min(a, b), Infinity);
  const spread = numbers.reduce((most, number) => Math.max(most, number - least), 1);
  const counts = glyphs.map(() => 0);
  for (let at = 0; at < start.length; at += digits) counts[Number.parseInt(start.slice(at, at + digits), 36)]++;
  const hasBlankFloor = glyphs.some((glyph) => glyph.text === " ");
  /** @type {(shape: Look["shape"], fill: string, text?: string, ink?: string) => Look} */
  const look = (shape, fill, text = "", ink = "#10141c") => ({ shape, fill, text, ink });

  return glyphs.map(({ text, role }, number) => {
    if (number === 0) return look("none", "");
    if (role === "wall") return look("flat", colour("wall"));
    if (text === "." && role === "mark" && hasBlankFloor) return look("ring", colour("goal"));
    if (role === "walker" || ["", " ", "."].includes(text)) return look("flat", colour("floor"));
    if (isNumber(text)) {
      const share = (Number(text) - least) / spread;
      const lightness = isDark ? 17 + 22 * share : 96 - 26 * share;
      if (role === "ground") return look("flat", `hsl(215 45% ${lightness}%)`, text, colour("ink"));
      if (text === "0") return look("flat", colour("floor"), text, colour("faint"));
      return look("tile", `hsl(${205 + 195 * share} 80% 72%)`, text);
    }
    if (text === "*" || (role === "mark" && text === "T")) return look("tile", colour("goal"), text, colour("card"));
    // A letter has one hue in both cases, as a key and its lock would.
    const sum = [...text.toLowerCase()].reduce((sum, letter) => sum + (letter.codePointAt(0) ?? 0), 0);
    const hue = text === "$" ? 38 : HUES[(sum + 1) % HUES.length];
    const isEverywhere = role === "ground" && counts[number] > start.length / digits / 3;
    if (isEverywhere) return look("flat", colour("floor"), text, colour("faint"));
    if (role === "ground" && !/^\p{Ll}$/u.test(text)) return look("tile", `hsl(${hue} 55% 76%)`, text);
    const shape = /^\p{Lu}$/u.test(text) ? "block" : /^\p{Ll}$/u.test(text) ? "disc" : "tile";
    return look(shape, `hsl(${hue} 76% 68%)`, text);
  });
}

/** Tiles on one canvas, the route on another, and a pawn over both for each walker. */
class BoardView {
  /**
   * @param {FrameDiff} diff
   * @param {HTMLElement} stage
   */
  constructor(diff, stage) {
    const { rows, columns, trails } = diff.recording;
    const style = getComputedStyle(document.body);
    const fit = Math.min(LARGEST_TILE, (stage.clientWidth - 12) / columns, (stage.clientHeight - 12) / rows);
    const density = devicePixelRatio;
    /** Whole pixels keep edges sharp. Where that would waste much of the stage, the browser scales the canvas down. */
    const side = fit * density >= 6 ? Math.floor(fit * density) : Math.ceil(fit * density);
    this.side = Math.min(side, LARGEST_CANVAS / Math.max(rows, columns));
    this.shownSide = Math.min(fit, side / density);
    this.diff = diff;
    this.colour = (/** @type {string} */ name) => style.getPropertyValue(`--${name}`);
    this.floor = this.colour("floor");
    this.paper = this.colour("card");
    this.looks = looksOf(diff.recording, this.colour);
    this.board = make("div", "board");
    this.board.style.width = `${columns * this.shownSide}px`;
    this.board.style.height = `${rows * this.shownSide}px`;
    this.board.style.fontSize = `${Math.max(7, this.shownSide * 0.5)}px`;
    this.tiles = this.addCanvas();
    this.route = this.addCanvas();
    this.pawns = trails.map(() => this.board.appendChild(make("div", "pawn")));

    this.tiles.font = `600 ${this.side * 0.46}px ${style.fontFamily}`;
    this.tiles.textAlign = "center";
    this.tiles.textBaseline = "middle";
    this.route.strokeStyle = this.colour("route");
    this.route.lineWidth = Math.max(this.side * 0.17, (1.5 * this.side) / this.shownSide);
    this.route.lineCap = this.route.lineJoin = "round";
    for (let at = 0; at < diff.cells.length; at++) this.paint(at);
    this.update(new Set(), 0);
    stage.replaceChildren(this.board);
  }

  addCanvas() {
    const canvas = this.board.appendChild(make("canvas", ""));
    canvas.width = Math.ceil(this.diff.recording.columns * this.side);
    canvas.height = Math.ceil(this.diff.recording.rows * this.side);
    const context = canvas.getContext("2d");
    if (!context) throw new Error("this browser can't draw");
    return context;
  }

  /**
   * @param {Set<number>} changed
   * @param {number} from
   */
  update(changed, from) {
    const { step, cells, recording } = this.diff;
    const { columns } = recording;
    for (const at of changed) {
      this.paint(at);
      // How a block is drawn depends on the cells around it.
      for (const offset of [-columns - 1, -columns, -columns + 1, -1, 1, columns - 1, columns, columns + 1]) {
        if (this.looks[cells[at + offset] ?? 0].shape === "block") this.paint(at + offset);
      }
    }
    if (step < from) this.route.clearRect(0, 0, this.route.canvas.width, this.route.canvas.height);
    this.board.classList.toggle("gliding", Math.abs(step - from) === 1);
    recording.trails.forEach((trail, walker) => {
      this.trace(trail.slice(step < from ? 0 : from, step + 1));
      this.place(this.pawns[walker], trail[step]);
    });
  }

  /** @param {Recording["trails"][number]} places */
  trace(places) {
    this.route.beginPath();
    places.forEach((place, step) => {
      if (!place) return;
      const [y, x] = place.map((index) => (index + 0.5) * this.side);
      if (places[step - 1]) this.route.lineTo(x, y);
      else this.route.moveTo(x, y);
    });
    this.route.stroke();
  }

  /**
   * @param {HTMLElement} pawn
   * @param {[number, number] | null} place
   */
  place(pawn, place) {
    pawn.hidden = !place;
    pawn.textContent = "";
    if (!place) return;
    const { glyphs, columns } = this.diff.recording;
    const [row, column] = place;
    const { text } = glyphs[this.diff.cells[row * columns + column]];
    const quarterTurns = ARROWS.indexOf(text);
    pawn.classList.toggle("arrow", quarterTurns >= 0);
    if (quarterTurns < 0) pawn.textContent = text;
    pawn.style.rotate = `${90 * Math.max(0, quarterTurns)}deg`;
    pawn.style.left = `${(column + 0.5) * this.shownSide}px`;
    pawn.style.top = `${(row + 0.5) * this.shownSide}px`;
  }

  /** @param {number} at */
  paint(at) {
    const { tiles, side } = this;
    const { columns } = this.diff.recording;
    const { shape, fill, text, ink } = this.looks[this.diff.cells[at]];
    const [x, y] = [(at % columns) * side, Math.floor(at / columns) * side];
    const square = (/** @type {string} */ colour, inset = 0) => {
      tiles.fillStyle = colour;
      tiles.fillRect(x + inset, y + inset, side - 2 * inset, side - 2 * inset);
    };
    if (shape === "none") return tiles.clearRect(x, y, side, side);
    if (this.shownSide < SMALLEST_LETTERED_TILE) return square(fill);

    const ground = shape === "flat" ? fill : this.floor;
    const isWall = this.diff.recording.glyphs[this.diff.cells[at]].role === "wall";
    square(isWall ? ground : this.paper);
    square(ground, Math.ceil(side / 60));
    tiles.fillStyle = tiles.strokeStyle = fill;
    tiles.lineWidth = side * 0.08;
    tiles.beginPath();
    if (shape === "tile" || shape === "block") this.outline(at, x, y, shape === "block");
    if (shape === "disc" || shape === "ring") {
      tiles.arc(x + side / 2, y + side / 2, side * (shape === "disc" ? 0.4 : 0.18), 0, 2 * Math.PI);
    }
    if (shape === "ring") tiles.stroke();
    else tiles.fill();
    tiles.fillStyle = ink;
    tiles.fillText(text, x + side / 2, y + side * 0.53, side * 0.8);
  }

  /**
   * A rounded square that, if it joins, reaches the neighbours with the same glyph.
   * @param {number} at
   * @param {number} x
   * @param {number} y
   * @param {boolean} joins
   */
  outline(at, x, y, joins) {
    const { cells, recording } = this.diff;
    const { side } = this;
    const column = at % recording.columns;
    const isJoined = (/** @type {number} */ down, /** @type {number} */ across) =>
      joins &&
      column + across >= 0 &&
      column + across < recording.columns &&
      cells[at + down * recording.columns + across] === cells[at];
    const joined = [isJoined(-1, 0), isJoined(0, 1), isJoined(1, 0), isJoined(0, -1)];
    const [top, right, bottom, left] = joined.map((is) => (is ? 0 : Math.round(side * 0.06)));
    const radii = joined.map((is, edge) => (is || joined[(edge + 3) % 4] ? 0 : side * 0.16));
    this.tiles.roundRect(x + left, y + top, side - left - right, side - top - bottom, radii);
  }
}

/** The moves with their running cost. Only the rows in sight exist. */
class MoveList {
  /** @param {(step: number) => void} choose */
  constructor(choose) {
    this.list = byId("list", HTMLElement);
    this.rows = byId("rows", HTMLElement);
    this.choose = choose;
    this.step = 0;
    /** @type {string[]} */
    this.labels = [];
    /** @type {bigint[]} */
    this.costs = [];
    this.list.onscroll = () => this.fill();
  }

  /** @param {Recording} recording */
  load({ cost, costs, moves, labels }) {
    let total = 0n;
    this.labels = cost === null ? [] : ["start", ...moves.map((label) => labels[label])];
    this.costs = costs.split(" ").map((each) => {
      total += BigInt(each);
      return total;
    });
    this.rows.style.height = `${this.labels.length * ROW_HEIGHT}px`;
    document.body.style.setProperty("--digits", `${String(moves.length).length}ch`);
  }

  /** @param {number} step */
  show(step) {
    const { scrollTop, clientHeight } = this.list;
    const margin = Math.min(2 * ROW_HEIGHT, clientHeight / 4);
    const [lowest, highest] = [(step + 1) * ROW_HEIGHT + margin - clientHeight, step * ROW_HEIGHT - margin];
    this.list.scrollTop = Math.min(highest, Math.max(lowest, scrollTop));
    this.step = step;
    this.fill();
  }

  fill() {
    const first = Math.floor(Math.max(0, this.list.scrollTop) / ROW_HEIGHT);
    const rows = this.labels.slice(first, first + this.list.clientHeight / ROW_HEIGHT + 2).map((label, offset) => {
      const step = first + offset;
      const cells = [step ? String(step) : "", label, this.costs[step].toLocaleString("en")];
      const row = make("div", "row", ...cells.map((text) => make("span", "", text)));
      row.title = label;
      row.onclick = () => this.choose(step);
      if (step === this.step) row.ariaCurrent = "step";
      return row;
    });
    this.rows.style.paddingTop = `${first * ROW_HEIGHT}px`;
    this.rows.replaceChildren(...rows);
  }
}

class Player {
  /** @param {Recording[]} cases There is at least one. */
  constructor(cases) {
    this.stage = byId("stage", HTMLElement);
    this.slider = byId("slider", HTMLInputElement);
    this.button = byId("play", HTMLButtonElement);
    this.list = new MoveList((step) => this.jump(step));
    this.diff = new FrameDiff(cases[0]);
    /** @type {View | null} */
    this.view = null;
    /** The animation frame that is due, or 0 while paused. */
    this.frame = 0;

    const chooser = byId("case", HTMLInputElement);
    chooser.oninput = () => chooser.value && chooser.validity.valid && this.open(cases[chooser.valueAsNumber - 1]);
    byId("chooser", HTMLElement).hidden = cases.length === 1;
    byId("back", HTMLElement).onclick = () => this.jump(this.diff.step - 1);
    byId("forward", HTMLElement).onclick = () => this.jump(this.diff.step + 1);
    this.slider.oninput = () => this.jump(this.slider.valueAsNumber);
    this.button.onclick = () => this.toggle();
    document.addEventListener("keydown", (event) => event.target === chooser || this.press(event));
    darkness.onchange = () => this.layOut();
    addEventListener("resize", () => this.layOut());
    this.open(cases[0]);
  }

  get last() {
    return this.diff.recording.moves.length;
  }

  /** @param {Recording} recording */
  open(recording) {
    const { cost, moves, output } = recording;
    const count = `${moves.length.toLocaleString("en")} move${moves.length === 1 ? "" : "s"}`;
    const summary = cost === null ? "No solution" : `Solved in ${count}, at cost ${BigInt(cost).toLocaleString("en")}`;
    this.pause();
    if (recording !== this.diff.recording) this.diff = new FrameDiff(recording);
    this.list.load(recording);
    this.slider.max = String(moves.length);
    byId("summary", HTMLElement).textContent = summary;
    byId("output", HTMLElement).textContent = output;
    byId("controls", HTMLElement).hidden = moves.length === 0;
    this.layOut();
  }

  layOut() {
    const { isText, rows, columns } = this.diff.recording;
    this.stage.replaceChildren();
    this.describe();
    this.view = rows * columns === 0 ? null : new (isText ? TextView : BoardView)(this.diff, this.stage);
  }

  /** @param {number} wanted */
  show(wanted) {
    const [from, step] = [this.diff.step, Math.max(0, Math.min(this.last, wanted))];
    if (step === from) return;
    const changed = this.diff.seek(step);
    this.view?.update(changed, from);
    this.describe();
  }

  describe() {
    const { step, recording } = this.diff;
    const [number, last, cost] = [step, this.last, this.list.costs[step]].map((each) => each.toLocaleString("en"));
    const start = recording.cost !== null || recording.start ? "The start" : "There is no legal start";
    const move = [`Move ${number} of ${last}: `, make("b", "", this.list.labels[step] ?? ""), ` · cost ${cost}`];
    byId("now", HTMLElement).replaceChildren(...(step === 0 ? [start] : move));
    this.slider.value = String(step);
    this.list.show(step);
  }

  /** @param {number} step */
  jump(step) {
    this.pause();
    this.show(step);
  }

  /** @param {KeyboardEvent} event */
  press(event) {
    const { step } = this.diff;
    /** @type {Record<string, number | undefined>} */
    const steps = {
      ArrowLeft: step - 1,
      ArrowUp: step - 1,
      ArrowRight: step + 1,
      ArrowDown: step + 1,
      Home: 0,
      End: this.last,
    };
    const wanted = steps[event.key];
    const isOnButton = event.target instanceof Element && event.target.matches("button, summary");
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (wanted !== undefined) this.jump(wanted);
    else if (event.key === " " && !isOnButton) this.toggle();
    else return;
    event.preventDefault();
  }

  /** Plays a short solution slowly enough to follow, and a long one in 20 seconds. */
  toggle() {
    if (this.frame) return this.pause();
    if (this.diff.step === this.last) this.show(0);
    const interval = Math.min(Math.max(150, 8000 / this.last), 700, 20000 / this.last);
    const [first, began] = [this.diff.step, performance.now()];
    const advance = () => {
      this.show(first + Math.floor((performance.now() - began) / interval + 0.5));
      if (this.diff.step === this.last) this.pause();
      else this.frame = requestAnimationFrame(advance);
    };
    this.button.textContent = "Pause";
    advance();
  }

  pause() {
    cancelAnimationFrame(this.frame);
    this.frame = 0;
    this.button.textContent = "Play";
  }
}

/** @type {Recording[]} */
const recordings = JSON.parse(byId("data", HTMLScriptElement).text);
if (recordings.length > 0) new Player(recordings);
else byId("summary", HTMLElement).textContent = "The input has no cases";
