#include "formats/agentclash_judges.hpp"

#include <cmath>

#include <fmt/format.h>

namespace proctor::agentclash {
namespace {

// What a judge is shown: parts of the work, and the pack's own values as text.
struct JudgeContext {
  std::set<std::string> sees{"answer"};
  Strings guidance;
};

Result<> add_evidence(const PackCase& source, const Settings& judge, const std::string& reference,
                      JudgeContext& context) {
  if (is_final_output(reference)) return {};
  if (reference.starts_with("file:") || reference == "transcript.full") {
    context.sees.emplace(reference.starts_with("file:") ? "patch" : "trajectory");
    return {};
  }
  const std::optional<std::string> text = source.fixed_evidence(reference);
  if (!text) {
    return cannot_honour(
        judge, "context_from",
        fmt::format("a judge's context \"{}\", which is no value of this case", reference));
  }
  const std::string label = reference.starts_with("literal:") ? "Context" : reference;
  context.guidance.push_back(fmt::format(
      "{}:\n{}", reference == judge.text("reference_from") ? "The reference solution" : label,
      trim(*text)));
  return {};
}

Result<JudgeContext> context_for(const PackCase& source, const Settings& judge) {
  Strings references = judge.texts("context_from");
  if (judge.has("reference_from")) {
    std::erase(references, judge.text("reference_from"));
    references.push_back(judge.text("reference_from"));
  }
  JudgeContext context{.guidance = judge.texts("anti_gaming_clauses")};
  for (const std::string& reference : references)
    TRY(add_evidence(source, judge, reference, context));
  return context;
}

// proctor's scales run from 1, in whole numbers.
Json scaled_item(const Settings& judge, JudgeContext& context) {
  const Settings scale = judge.table("score_scale");
  scale.allow_only({"min", "max"});
  const double least = scale.number("min", 1);
  const double most = scale.number("max", 5);
  if (most <= least) scale.reject("max", R"("max" must be above "min")", "mend the scale");
  const double steps = most - least;
  const int top =
      steps >= 2 && steps < 100 && steps == std::floor(steps) ? static_cast<int>(steps) + 1 : 11;
  if (least != 1 || most != top) {
    context.guidance.push_back(
        fmt::format("The item speaks of a scale from {0} to {1}. Give {0} as 1, {1} as {2}, and "
                    "others in proportion.",
                    least, most, top));
  }
  return {{"kind", "scaled"}, {"scale", top}, {"text", trim(judge.required_text("rubric"))}};
}

void note_judge_settings(const Settings& judge, TaskDraft& draft) {
  Strings models = judge.texts("models");
  if (judge.has("model")) models.push_back(judge.text("model"));
  draft.note(fmt::format("{} is judged by the models of --judge; the pack names {}",
                         judge.text("key"), models.empty() ? "none" : join(models, ", ")));
  for (const char* key : {"consensus", "output_schema", "position_debiasing", "prompt"}) {
    if (judge.has(key))
      draft.note(fmt::format("the `{}` of {} is left out", key, judge.text("key")));
  }
}

Result<> add_judge(const PackCase& source, const Settings& judge, bool is_gate, TaskDraft& draft) {
  const std::string key = judge.required_text("key");
  const std::string mode = judge.choice("mode", {"rubric", "reference", "assertion", "n_wise"});
  if (mode == "n_wise") return cannot_honour(judge, "mode", "a judge that ranks agents (n_wise)");
  JudgeContext context = TRY(context_for(source, judge));
  const bool asserts = mode == "assertion";
  Json item = asserts ? Json{{"text", trim(judge.required_text("assertion"))},
                             {"negative", !judge.flag("expect", true)}}
                      : scaled_item(judge, context);
  item["name"] = key;
  const std::string file = file_name_for(key) + ".toml";
  draft.files["sealed/" + file] = readable_toml_text(
      {{"guidance", join(context.guidance, "\n\n")}, {"item", Json::array({item})}});

  const std::int64_t asked = judge.integer("samples", 0, 10).value_or(0);
  const std::int64_t samples = asked == 0 ? 3 : asked;
  Json check{{"kind", "rubric"},   {"name", key},          {"rubric", file},
             {"samples", samples}, {"sees", context.sees}, {"required", asserts && is_gate}};
  if (const auto limit = judge.integer("timeout_ms", 1, INT32_MAX))
    check["timeout"] = fmt::format("{}ms", *limit);
  draft.checks.push_back(std::move(check));
  ++draft.conversion.counts["judges"];

  note_judge_settings(judge, draft);
  if (asserts && samples % 2 == 0) draft.note_stricter(key + " is not met when its samples tie");
  if (asserts && is_gate) draft.note(key + " is a gate, so the task does not run without --judge");
  if (context.sees.contains("patch")) draft.note(key + " is shown the patch, in place of files");
  return {};
}

}  // namespace

Result<> add_judges(const PackCase& source, const Strings& gates, TaskDraft& draft) {
  for (const Settings& judge : source.spec.tables("llm_judges")) {
    judge.allow_only({"key", "mode", "model", "models", "samples", "context_from", "rubric",
                      "assertion", "expect", "reference_from", "prompt", "position_debiasing",
                      "score_scale", "consensus", "anti_gaming_clauses", "output_schema",
                      "timeout_ms"});
    TRY(add_judge(source, judge, std::ranges::count(gates, judge.text("key")) > 0, draft));
  }
  return {};
}

}  // namespace proctor::agentclash
