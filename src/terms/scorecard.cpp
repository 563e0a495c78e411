#include "terms/scorecard.hpp"

namespace proctor {

Json scorecard_settings(const Scorecard& card) {
  Json settings{
      {"description", card.description}, {"out_of", card.out_of}, {"gates", card.gates},
      {"forfeit", card.forfeit},         {"beside", card.beside}, {"rank_by", card.rank_by}};
  if (card.pass) settings["pass"] = *card.pass;
  for (const ScoreTerm& term : card.terms) {
    Json keys{{"name", term.name}, {"measure", term.measure}, {"weight", term.weight}};
    if (term.gate) keys["gate"] = *term.gate;
    if (term.required) keys["required"] = *term.required;
    if (!term.forfeit.empty()) keys["forfeit"] = term.forfeit;
    if (!term.checks.empty()) keys["checks"] = term.checks;
    if (!term.kinds.empty()) keys["kinds"] = term.kinds;
    if (!term.items.empty()) keys["items"] = term.items;
    if (term.measure == "intervention") keys["cost"] = term.cost;
    if (term.measure == "time") keys["full_until"] = term.full_until;
    if (term.measure == "thrift")
      keys.update({{"of", term.of}, {"best", term.best}, {"worst", term.worst}});
    settings["term"].push_back(std::move(keys));
  }
  return settings;
}

}  // namespace proctor
