// Finding a person by typing, for picker.js and row-filter.js. castles/name_search.py has the same rules, with
// examples. The server gives the order, with regulars first.

const [WHOLE, WORD_STARTS, RUN_TOGETHER, INSIDE, NO_FIT] = [0, 1, 2, 3, 4];
const SHORTEST_INSIDE = 3;
// Latin letters that Unicode does not split into a plain letter and an accent.
const PLAIN = { ł: "l", ø: "o", đ: "d", ð: "d", ħ: "h", ı: "i", ß: "ss", æ: "ae", œ: "oe", þ: "th", ŋ: "ng", ŧ: "t" };
// How the server spells each kana, in Unicode's order. Hiragana and katakana have the same order.
const KANA = `a a i i u u e e o o ka ga ki gi ku gu ke ge ko go sa za shi ji su zu se ze so zo ta da chi ji t tsu zu
  te de to do na ni nu ne no ha ba pa hi bi pi fu bu pu he be pe ho bo po ma mi mu me mo ya ya yu yu yo yo
  ra ri ru re ro wa wa i e o n vu ka ka`.split(/\s+/);

// NFKC comes first, because it makes half-width kana full-width and joins their voicing marks to them.
function romanizeKana(text) {
  const spellFrom = (first) => (kana) => KANA[kana.charCodeAt(0) - first.charCodeAt(0)];
  const joined = text.normalize("NFKC").replaceAll("ー", "");
  return joined.replace(/[ぁ-ゖ]/g, spellFrom("ぁ")).replace(/[ァ-ヶ]/g, spellFrom("ァ"));
}

function splitWords(text) {
  const bare = romanizeKana(text).normalize("NFKD").toLowerCase().replace(/\p{M}/gu, "");
  const words = [...bare].map((letter) => PLAIN[letter] ?? letter).join("").split(/[\s,、]+/);
  return words.map((word) => word.match(/[\p{L}\p{N}]+/gu)).filter(Boolean);
}

function startDifferentWords(starts, words) {
  const unused = [...words];
  return [...starts]
    .sort((one, other) => other.length - one.length)
    .every((start) => {
      const index = unused.findIndex((word) => word.startsWith(start));
      return index >= 0 && unused.splice(index, 1);
    });
}

function makeFitFinder(typed) {
  const starts = splitWords(typed).map((parts) => parts.join(""));
  const letters = starts.join("");
  if (!letters) return (name) => (name.includes(typed.trim()) ? INSIDE : NO_FIT);
  const cuts = Array.from(letters.slice(1), (_, index) => [letters.slice(0, index + 1), letters.slice(index + 1)]);
  const readings = starts.length === 1 ? [[...letters], ...cuts] : [];
  const mayBeInside = letters.length >= SHORTEST_INSIDE || /\P{ASCII}/u.test(typed);
  return (name) => {
    const nameWords = splitWords(name);
    const words = nameWords.flatMap((parts) => [parts.join(""), ...parts.slice(1)]);
    const nameLetters = nameWords.flat().join("");
    if (letters === nameLetters) return WHOLE;
    if (startDifferentWords(starts, words)) return WORD_STARTS;
    if (readings.some((reading) => startDifferentWords(reading, words))) return RUN_TOGETHER;
    return mayBeInside && nameLetters.includes(letters) ? INSIDE : NO_FIT;
  };
}

const labelOf = (option) => option.dataset.label ?? option.text;

// Return the options or rows that fit, the best fits first and otherwise in the order given.
function searchByName(elements, typed) {
  if (!typed.trim()) return elements;
  const findFit = makeFitFinder(typed);
  return elements
    .map((element) => [Math.min(...(element.dataset.name?.split("|") ?? [labelOf(element)]).map(findFit)), element])
    .filter(([fit]) => fit !== NO_FIT)
    .sort(([one], [other]) => one - other)
    .map(([, element]) => element);
}

// Whether a key belongs to an input method. Safari ends the composition before the keydown of its Enter.
const IME_KEY_CODE = 229;
const isComposing = (event) => event.isComposing || event.keyCode === IME_KEY_CODE;

// Say how many names were found. Only "nobody" needs to be seen as well as heard.
function announce(status, words, count) {
  const number = count?.toLocaleString(document.documentElement.lang);
  const text = count === null ? "" : count ? words.found.replace("{count}", number) : words.none;
  if (status.textContent !== text) status.textContent = text;
  status.className = count === 0 ? "nobody" : "visually-hidden";
}

// A redraw would replace the box, and end a word that an input method is still composing. The next poll brings it.
// The wait has a limit, because Android's keyboards leave any last word composing.
const COMPOSING_MS = 8000;
let composingUntil = 0;

document.addEventListener("compositionupdate", ({ target, data }) => {
  if (target.closest("#live") && /\P{ASCII}/u.test(data)) composingUntil = performance.now() + COMPOSING_MS;
});
document.addEventListener("compositionend", () => {
  composingUntil = 0;
});
document.addEventListener("htmx:beforeSwap", ({ detail }) => {
  if (performance.now() < composingUntil) detail.shouldSwap = false;
});

// Not exported, because the address in an import could not carry this file's version.
window.nameSearch = { announce, isComposing, labelOf, searchByName };
