// Other tools' documents: YAML, ATIF and SWE-bench's; and the texts that an imported validator
// reads.
#include <algorithm>

#include "answer/likeness.hpp"
#include "answer/printed_counts.hpp"
#include "atif/atif.hpp"
#include "atif/v2_document.hpp"
#include "formats/swebench_files.hpp"
#include "formats/swebench_script.hpp"
#include "formats/test_paths.hpp"
#include "formats/yaml.hpp"
#include "fuzzing.hpp"
#include "grade/listed_tests.hpp"
#include "runner/swebench_log.hpp"

namespace proctor {
namespace {

void yaml_files(std::string_view text) {
  const Result<TomlDocument> document = parse_yaml(text, "fuzz.yaml");
  REQUIRE(document ? document->values.is_object() : document.error().kind == Error::Kind::input);
  if (document) REQUIRE(parse_json(json_line(document->values)) == document->values);
}

void trajectories(std::string_view text) {
  if (atif::problems_in(text).empty() && !atif::is_v2(text))
    REQUIRE(!member(parse_json(text).value_or(Json()), "steps").empty());
}

void outputs(std::string_view text) {
  if (const auto counts = printed_counts(text))
    REQUIRE(counts->passed >= 0 && counts->passed <= counts->total);
}

void near_texts(std::string_view text) {
  const auto [left, right] = halves(text);
  const double similarity = edit_similarity(left, right).value_or(0);
  REQUIRE(similarity >= 0 && similarity <= 1 &&
          similarity == edit_similarity(right, left).value_or(0));
  REQUIRE(word_overlap(left, right) <= 1);
  REQUIRE(normalised_text(left, {"lowercase", "strip_punctuation", "sort_lines", "sort_words"}));
  std::ignore = first_number(left);
}

void instances(std::string_view text) {
  const auto rows = parse_swebench_rows(text, "fuzz.json");
  REQUIRE(rows ? std::ranges::count(*rows, "", &SwebenchRow::id) == 0
               : rows.error().kind == Error::Kind::input);
}

void scripts_and_patches(std::string_view text) {
  const auto [script, patch] = halves(text);
  const Result<std::string> adapted = adapt_eval_script(script, {.base_commit = "0123456"});
  REQUIRE(!adapted || adapted->contains(test_exit_code));
  REQUIRE(!test_paths_for(paths_in_patch(script), {}, patch).empty());
}

void manifests(std::string_view text) {
  for (const std::string& name : names_in_manifest(text)) REQUIRE(names_test(name, name));
}

}  // namespace

FUZZ_ONE_OF(yaml_files, trajectories, outputs, near_texts, instances, scripts_and_patches,
            manifests)

}  // namespace proctor
