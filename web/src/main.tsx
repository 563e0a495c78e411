import { render } from "preact";
import { context } from "./data/documents";
import { Results } from "./Results";
import { Hub } from "./site/Hub";
import "./style/index.css";

// Paper cannot be unfolded.
addEventListener("beforeprint", () => {
  const folded = [...document.querySelectorAll<HTMLDetailsElement>("details:not([open])")];
  const unfold = (open: boolean) => folded.forEach((it) => (it.open = open));
  unfold(true);
  addEventListener("afterprint", () => unfold(false), { once: true });
});

render(context.mode === "hub" ? <Hub /> : <Results />, document.getElementById("page")!);
