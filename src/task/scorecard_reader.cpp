#include "task/scorecard_reader.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/installation.hpp"
#include "task/task.hpp"

namespace proctor {
namespace {

constexpr double largest_weight = 1e6;

// The keys that each measure takes, beside those of every term.
const std::map<std::string, Strings>& keys_by_measure() {
  static const std::map<std::string, Strings> keys{{"score", {"checks", "kinds", "required"}},
                                                   {"passed", {"checks", "kinds", "required"}},
                                                   {"no_regression", {}},
                                                   {"tests_untouched", {}},
                                                   {"intervention", {"cost"}},
                                                   {"time", {"full_until"}},
                                                   {"completed", {}},
                                                   {"thrift", {"of", "best", "worst"}},
                                                   {"scope", {}},
                                                   {"judged", {"items"}},
                                                   {"must_haves", {"items"}}};
  return keys;
}

const Strings& figure_names() {
  static const Strings names{"score", "passed", "reliability", "token_efficiency", "seconds"};
  return names;
}

bool is_simple_name(const std::string& name) { return file_name_for(name) == name; }

void read_choices(const Settings& settings, const std::string& key, const Strings& known,
                  Strings& chosen) {
  if (settings.has(key)) chosen = settings.texts(key);
  for (const std::string& word : chosen) {
    if (std::ranges::count(known, word) > 0) continue;
    settings.reject(key, fmt::format(R"("{}" cannot hold "{}")", key, word), suggest(word, known));
  }
}

void read_forfeits(const Settings& settings, Strings& forfeit) {
  read_choices(settings, "forfeit", {"empty", "incomplete", "fatal_finding"}, forfeit);
}

double read_up_to(const Settings& settings, const std::string& key, double fallback, double most) {
  const double value = settings.number(key, fallback);
  if (value > most) {
    settings.reject(key, fmt::format("\"{}\" cannot be {}", key, value),
                    fmt::format("give a number from 0 to {}", most));
  }
  return value;
}

void read_thrift(const Settings& settings, ScoreTerm& term) {
  if (settings.has("of") || term.of.empty())
    term.of = settings.choice("of", {"seconds", "usd", "tokens"});
  term.best = settings.number("best", term.best);
  term.worst = settings.number("worst", term.worst);
  if (term.worst > term.best) return;
  settings.reject("worst", R"("worst" must be above "best")", "give the amount that scores 0");
}

// `term` holds what an extended scorecard gave it.
void read_term(const Settings& settings, ScoreTerm& term) {
  Strings keys{"name", "measure", "weight", "gate", "forfeit"};
  Strings measures;
  for (const auto& [measure, own] : keys_by_measure()) measures.push_back(measure);
  if (settings.has("measure") || term.measure.empty()) {
    term.measure = text_member(settings.values(), "measure");
  }
  for (const auto& [measure, own] : keys_by_measure()) {
    const bool may_apply = measure == term.measure || !keys_by_measure().contains(term.measure);
    if (may_apply) keys.insert(keys.end(), own.begin(), own.end());
  }
  settings.allow_only(keys);
  term.name = settings.required_text("name");
  if (!keys_by_measure().contains(term.measure)) std::ignore = settings.choice("measure", measures);
  if (!is_simple_name(term.name) || is_figure_name(term.name)) {
    settings.reject(
        "name", fmt::format("a term cannot be called \"{}\"", term.name),
        "use letters, digits and underscores, and none of: " + join(figure_names(), ", "));
  }
  term.weight = read_up_to(settings, "weight", term.weight, largest_weight);
  term.cost = read_up_to(settings, "cost", term.cost, largest_weight);
  term.full_until = read_up_to(settings, "full_until", term.full_until, 1);
  if (settings.has("gate")) term.gate = read_up_to(settings, "gate", 0, 1);
  if (settings.has("required")) term.required = settings.flag("required", true);
  if (settings.has("checks")) term.checks = settings.texts("checks");
  if (settings.has("items")) term.items = settings.texts("items");
  if (term.measure == "thrift") read_thrift(settings, term);
  read_forfeits(settings, term.forfeit);
  read_choices(settings, "kinds", Strings(check_kinds.begin(), check_kinds.end()), term.kinds);
}

void read_terms(const Settings& settings, Scorecard& card) {
  Strings seen;
  for (const Settings& table : settings.tables("term")) {
    const std::string name = text_member(table.values(), "name");
    const auto inherited = std::ranges::find(card.terms, name, &ScoreTerm::name);
    read_term(table, inherited != card.terms.end() ? *inherited : card.terms.emplace_back());
    if (std::ranges::count(seen, name) > 0) {
      table.reject("name", fmt::format("two terms are called \"{}\"", name), "rename one of them");
    }
    seen.push_back(name);
  }
  if (std::ranges::none_of(card.terms,
                           [&](const auto& term) { return card.weight_of(term) > 0; })) {
    settings.reject("term", "no term has any weight in the mean",
                    "add a [[term]] with a `name`, a `measure` and a `weight`");
  }
}

fs::path shipped_scorecard(const std::string& name) {
  return shipped_folder("scorecards") / (name + ".toml");
}

Result<Scorecard> read_scorecard(std::string name, const Settings& settings) {
  settings.expect_format(1);
  settings.allow_only({"format", "description", "extends", "out_of", "gates", "pass", "forfeit",
                       "beside", "rank_by", "term"});
  const std::string base = settings.choice("extends", shipped_names("scorecards"), "");
  TRY(settings.verdict());
  Scorecard card = base.empty() ? Scorecard() : TRY(load_scorecard_file(shipped_scorecard(base)));
  card.name = std::move(name);
  card.description = settings.text("description", card.description);
  card.out_of = read_up_to(settings, "out_of", card.out_of, largest_weight);
  if (card.out_of == 0) settings.reject("out_of", "\"out_of\" cannot be 0", "give 1, or 100");
  card.gates = settings.choice("gates", {"counted", "left_out", "whole", "pass_only"}, card.gates);
  if (settings.has("pass")) card.pass = read_up_to(settings, "pass", 0, 1);
  if (card.gates == "pass_only" && !card.pass) card.pass = 0;
  read_forfeits(settings, card.forfeit);
  read_terms(settings, card);
  read_choices(settings, "beside", {"reliability", "token_efficiency", "seconds"}, card.beside);
  Strings keys = figure_names();
  for (const ScoreTerm& term : card.terms) keys.push_back(term.name);
  read_choices(settings, "rank_by", keys, card.rank_by);
  if (card.rank_by.empty()) {
    settings.reject("rank_by", "\"rank_by\" is empty", R"(give at least ["score"])");
  }
  TRY(settings.verdict());
  return card;
}

void add_under_a_free_name(Scorecard card, std::vector<Scorecard>& cards) {
  const std::string name = card.name;
  for (int number = 2;; ++number) {
    const auto taken = std::ranges::find(cards, card.name, &Scorecard::name);
    if (taken == cards.end()) break;
    if (scorecard_settings(*taken) == scorecard_settings(card)) return;
    card.name = fmt::format("{}-{}", name, number);
  }
  cards.push_back(std::move(card));
}

}  // namespace

bool is_figure_name(const std::string& name) {
  return std::ranges::count(figure_names(), name) > 0;
}

Result<std::vector<Scorecard>> read_pack_scorecards(const Settings& pack) {
  const Settings tables = pack.table("scorecard");
  std::vector<Scorecard> cards;
  for (const auto& [name, unused] : tables.values().items()) {
    if (!is_simple_name(name)) {
      tables.reject(name, fmt::format("a scorecard cannot be called \"{}\"", name),
                    "use letters, digits, hyphens and underscores");
    }
    cards.push_back(TRY(read_scorecard(name, tables.table(name))));
  }
  TRY(pack.verdict());
  return cards;
}

Result<std::vector<Scorecard>> scorecards_of_packs(const std::vector<fs::path>& folders) {
  std::vector<Scorecard> all;
  for (const fs::path& folder : folders) {
    if (folder.empty() || !is_file(folder / "pack.toml")) continue;
    const Settings pack(TRY(read_toml_file(folder / "pack.toml")));
    std::vector<Scorecard> cards = TRY(read_pack_scorecards(pack));
    for (Scorecard& card : cards) add_under_a_free_name(std::move(card), all);
  }
  return all;
}

Result<Scorecard> load_scorecard_file(const fs::path& file) {
  return read_scorecard(file.stem(), Settings(TRY(read_toml_file(file))));
}

Result<Scorecard> find_scorecard(const std::string& name, const std::vector<Scorecard>& own) {
  if (const auto found = std::ranges::find(own, name, &Scorecard::name); found != own.end()) {
    return *found;
  }
  Strings known = shipped_names("scorecards");
  if (std::ranges::count(known, name) > 0) return load_scorecard_file(shipped_scorecard(name));
  if (name.ends_with(".toml") || is_file(name)) return load_scorecard_file(name);
  for (const Scorecard& card : own) known.push_back(card.name);
  return bad_input({}, fmt::format("there is no scorecard or scorecard file called \"{}\"", name),
                   suggest(name, known));
}

}  // namespace proctor
