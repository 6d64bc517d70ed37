const form = document.querySelector("form");
const cards = [...document.querySelectorAll("article")];

function show() {
  const { words, ...chosen } = Object.fromEntries(new FormData(form));
  const wanted = words.toLowerCase().split(/\s+/);
  for (const card of cards) {
    const has = JSON.parse(card.dataset.has);
    const effects = has.effects.filter(
      ([contrast, place]) => contrast === (chosen.contrast || contrast) && place === (chosen.place || place),
    );
    const text = card.querySelector(".about").textContent.toLowerCase();
    card.hidden = !(
      wanted.every((word) => text.includes(word)) &&
      (effects.length || !(chosen.contrast || chosen.place)) &&
      (!chosen.set || has.sets.includes(chosen.set)) &&
      (!chosen.evidence || has.evidence === chosen.evidence)
    );
  }
  const count = cards.filter((card) => !card.hidden).length;
  form.querySelector("output").value = `${count} of ${cards.length} features`;
}

form.addEventListener("input", show);
form.addEventListener("keydown", (event) => event.key === "Enter" && event.preventDefault());
show();
