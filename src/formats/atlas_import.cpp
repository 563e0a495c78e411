#include "formats/atlas_import.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/input.hpp"
#include "base/toml.hpp"
#include "formats/atlas_rubric.hpp"
#include "formats/harbor_conversion.hpp"
#include "formats/test_paths.hpp"

namespace proctor {
namespace {

// Some run scripts find the repository from their own path, so this one is run from its top.
constexpr const char* run_refactoring_tests = R"(mv .swe-atlas /tmp/swe-atlas || exit
[ ! -s /tmp/swe-atlas/test.patch ] || git apply /tmp/swe-atlas/test.patch || exit
bash /tmp/swe-atlas/build.sh || exit
cp /tmp/swe-atlas/run_script.sh . && PYTHONUNBUFFERED=1 bash ./run_script.sh "$PROCTOR_REPORT"
)";

constexpr const char* run_written_tests = R"(mv .swe-atlas /tmp/swe-atlas || exit
for file; do shift; case /$file in */testdata/*) ;; *) set -- "$@" "$file" ;; esac; done
[ $# -gt 0 ] || exit
bash /tmp/swe-atlas/run_script.sh "$@" >/tmp/swe-atlas/out 2>/tmp/swe-atlas/err
cat /tmp/swe-atlas/out /tmp/swe-atlas/err
python3 /tmp/swe-atlas/parse_script.py /tmp/swe-atlas/out /tmp/swe-atlas/err "$PROCTOR_REPORT"
)";

constexpr const char* manifest_is_true =
    "If the answer has a list of tests between <<TEST_MANIFEST>> tags, that list names every test "
    "that the patch adds or changes, and no other. Set-up code is no test, and small differences "
    "in a name do not matter. An answer with no such list makes this statement true.";

Strings atlas_test_globs() {
  return {"**/test/**",     "**/tests/**", "**/*_tests/**", "**/__tests__/**",
          "**/testdata/**", "**/test_*",   "**/*_test.go",  "**/*_test.py",
          "**/*.test.*",    "**/*.spec.*", "**/*.uts"};
}

// A list, or a table that holds it under `key`, of texts or of tables with a name or a path.
Result<Strings> read_atlas_names(const fs::path& file, const char* key) {
  const Json document = TRY(read_json_file(file));
  Strings names;
  for (const Json& entry : document.is_array() ? document : member(document, key)) {
    std::string name = entry.is_string() ? entry.get<std::string>() : text_member(entry, "name");
    if (name.empty()) name = text_member(entry, "path");
    if (!name.empty()) names.push_back(std::move(name));
  }
  return names;
}

std::string_view text_between(std::string_view text, std::string_view before,
                              std::string_view after) {
  const std::size_t start = text.find(before);
  if (start == std::string_view::npos) return {};
  text.remove_prefix(start + before.size());
  return trim(text.substr(0, text.find(after)));
}

class AtlasConverter {
 public:
  AtlasConverter(const Task& original, fs::path to, Json settings)
      : from_(original.harbor->folder),
        to_(std::move(to)),
        instruction_(original.prompt),
        settings_(std::move(settings)),
        timeout_(fmt::format("{}s", to_seconds(original.harbor->steps[0].verifier.timeout))) {}

  Result<Conversion> convert() {
    if (is_file(from_ / "tests/skeleton_code_swap.patch")) {
      TRY(convert_test_writing());
    } else if (is_file(from_ / "tests/relevant_test_names.json")) {
      TRY(convert_refactoring());
    } else {
      TRY(convert_question());
    }
    if (is_file(from_ / "canary.txt")) TRY(copy("canary.txt", "sealed/canary.txt"));
    TRY(write("prompt.md", instruction_ + "\n"));
    TRY(write("task.toml", readable_toml_text(settings_)));
    return std::move(conversion_);
  }

 private:
  [[nodiscard]] Result<> write(const fs::path& name, std::string_view text) const {
    TRY(make_folders((to_ / name).parent_path()));
    return write_file(to_ / name, text);
  }

  [[nodiscard]] Result<> copy(const fs::path& from, const fs::path& to) const {
    const std::string bytes = TRY(read_patch_text(from_ / from));
    return write(to, bytes);
  }

  void set_kind(const char* kind, std::string_view folder) {
    kind_ = kind;
    // A question's own category says what it is about.
    if (settings_["category"] != "general" && settings_["category"] != kind)
      settings_["tags"].push_back(settings_["category"]);
    settings_["category"] = kind;
    settings_["source"] = {{"image", folder.empty() ? "." : folder}};
    ++conversion_.counts[fmt::format("{} tasks", kind)];
  }

  Result<> add_rubric(const char* sees) {
    const Json rubric = TRY(convert_atlas_rubric(from_ / "tests/rubrics.json", kind_, conversion_));
    const bool can_fail = std::ranges::any_of(
        rubric["item"], [](const Json& item) { return item["kind"] == "must-have"; });
    settings_["check"].push_back({{"kind", "rubric"},
                                  {"name", "rubric"},
                                  {"rubric", "rubric.toml"},
                                  {"sees", {sees}},
                                  {"required", can_fail}});
    conversion_.stricter.emplace_back(
        "an item that the judge fails to grade is not dropped: the trial is judged again");
    conversion_.notes.emplace_back(
        "the judge is the one that --judge names, and gets proctor's brief with all the items at "
        "once; the EVAL_ variables are not read");
    return write("sealed/rubric.toml", readable_toml_text(rubric));
  }

  void redirect_answer(std::string_view file) {
    instruction_ = replace_all(instruction_, "mkdir -p /logs/agent\n", "");
    instruction_ = replace_all(instruction_, file, "$PROCTOR_ANSWER");
    conversion_.notes.push_back(
        fmt::format("the prompt asks for $PROCTOR_ANSWER in place of {}", file));
  }

  [[nodiscard]] std::string_view uploaded_folder() const {
    return text_between(instruction_, "<uploaded_files>", "</uploaded_files>");
  }

  Result<> convert_question() {
    set_kind("question", uploaded_folder());
    redirect_answer("/logs/agent/answer.txt");
    TRY(copy("solution/answer.txt", "solutions/reference.answer"));
    return add_rubric("answer");
  }

  // The verifier's own functions know how to build each kind of project.
  [[nodiscard]] Result<std::string> build_script() const {
    const fs::path file = from_ / "tests/master_validator_script.sh";
    const std::string script = is_file(file) ? TRY(read_text_file(file)) : "";
    const std::size_t main = script.find("\nparse_args \"$@\"");
    if (!script.contains("build_project()")) return "";
    if (main != std::string::npos) return script.substr(0, main) + "\nbuild_project\n";
    return bad_input({.file = file}, "proctor cannot tell this script's build from the rest of it",
                     "run the task as it is, with `proctor run`");
  }

  [[nodiscard]] Result<> write_refactoring_scripts() const {
    const auto write_script = [&](const char* name, const std::string& text) {
      return write(fs::path("hidden/.swe-atlas") / name,
                   replace_all(text, "/tmp_artifact_storage", "/tmp/swe-atlas"));
    };
    TRY(write_script("run_script.sh", TRY(read_text_file(from_ / "tests/run_script.sh"))));
    TRY(write_script("build.sh", TRY(build_script())));
    for (const std::string name : {"relevant_test_names.json", "relevant_file_names.json"}) {
      if (is_file(from_ / "tests" / name)) TRY(copy("tests/" + name, "hidden/.swe-atlas/" + name));
    }
    return copy("tests/test_patch.diff", "hidden/.swe-atlas/test.patch");
  }

  Result<> convert_refactoring() {
    const Json config = read_json_file(from_ / "tests/config.json").value_or(Json());
    set_kind("refactoring", text_member(config, "mount_path"));
    if (const std::string language = text_member(config, "language"); !language.empty())
      settings_["language"] = lower_case(language);
    const std::string reference = TRY(read_patch_text(from_ / "solution/gold.patch"));
    const Strings relevant =
        TRY(read_atlas_names(from_ / "tests/relevant_test_names.json", "tests"));
    const fs::path listing = from_ / "tests/test_files.json";
    const Strings test_files =
        is_file(listing) ? TRY(read_atlas_names(listing, "files")) : Strings();
    settings_["patch"]["test_paths"] = test_paths_for(test_files, atlas_test_globs(), reference);
    settings_["check"].push_back({{"kind", "tests"},
                                  {"name", "tests"},
                                  {"run", run_refactoring_tests},
                                  {"report", "swe-atlas"},
                                  {"list", "tests.toml"},
                                  {"read_only", false},
                                  {"timeout", timeout_}});
    conversion_.counts["refactoring, relevant tests"] = std::ssize(relevant);
    conversion_.stricter = {
        "a relevant test that passes with the reference solution must pass: one that vanishes, is "
        "skipped or goes on failing has not",
        "edits to test files are put back before the tests run, and the scorecard `resolve` gives "
        "them 0",
        "the tests run with no network"};
    conversion_.notes = {"a relevant test that fails with the reference solution is set aside",
                         "work that the agent commits counts, where the original does not see it"};
    TRY(write("solutions/reference.patch", reference));
    TRY(write("sealed/tests.toml", readable_toml_text({{"like", relevant}})));
    TRY(write_refactoring_scripts());
    return add_rubric("patch");
  }

  Result<> add_manifest() {
    constexpr const char* tag = "<<TEST_MANIFEST>>";
    redirect_answer("/logs/agent/manifest.txt");
    const std::string solver = read_text_file(from_ / "solution/solve.sh").value_or("");
    if (const std::string_view names = text_between(solver, tag, tag); !names.empty()) {
      TRY(write("solutions/reference.answer", fmt::format("{0}\n{1}\n{0}\n", tag, names)));
    }
    settings_["check"].push_back({{"kind", "rubric"},
                                  {"name", "manifest"},
                                  {"rubric", "manifest.toml"},
                                  {"sees", {"patch", "answer"}}});
    conversion_.notes.emplace_back(
        "work with no manifest is graded on all its new tests, where the original fails it");
    Json rubric;
    rubric["item"].push_back({{"name", "manifest"}, {"text", manifest_is_true}});
    return write("sealed/manifest.toml", readable_toml_text(rubric));
  }

  Result<> convert_test_writing() {
    set_kind("test-writing", uploaded_folder());
    const std::string mutant = TRY(read_patch_text(from_ / "tests/skeleton_code_swap.patch"));
    const std::string reference = TRY(read_patch_text(from_ / "solution/addition.patch"));
    settings_["patch"] = {
        {"tests", "only"},
        {"test_paths", test_paths_for(paths_in_patch(reference), atlas_test_globs(), mutant)}};
    settings_["check"].push_back({{"kind", "mutation"},
                                  {"name", "mutation"},
                                  {"run", run_written_tests},
                                  {"report", "swe-atlas"},
                                  {"driver", {".swe-atlas"}},
                                  {"each_test", true},
                                  {"timeout", timeout_}});
    conversion_.counts["test-writing, mutants"] = 1;
    conversion_.stricter = {"a patch that changes anything but tests fails",
                            "each new test must pass on the right code, on three runs",
                            "the tests run with no network"};
    conversion_.notes.emplace_back(
        "it has no harmless rewrite of the code, which `validate` asks for");
    TRY(write("mutants/skeleton.patch", mutant));
    TRY(write("solutions/reference.patch", reference));
    for (const std::string name : {"run_script.sh", "parse_script.py"})
      TRY(copy("tests/" + name, "hidden/.swe-atlas/" + name));
    TRY(add_rubric("patch"));
    return add_manifest();
  }

  fs::path from_;
  fs::path to_;
  std::string instruction_;
  Json settings_;
  std::string timeout_;  // the verifier's
  std::string kind_;
  Conversion conversion_;
};

}  // namespace

bool is_atlas_task(const fs::path& folder) {
  const auto has = [&](const char* name) { return is_file(folder / "tests" / name); };
  return has("rubrics.json") &&
         (has("skeleton_code_swap.patch") || has("relevant_test_names.json") ||
          has("evaluate_answer.py") || is_file(folder / "solution/answer.txt"));
}

Result<Conversion> convert_atlas_task(const Task& original, const fs::path& folder) {
  Json settings = TRY(native_terms_of(original, folder));
  Conversion conversion = TRY(AtlasConverter(original, folder, std::move(settings)).convert());
  note_native_terms(original, conversion);
  return conversion;
}

std::string atlas_canary(const fs::path& folder) {
  return std::string(trim(read_text_file(folder / "canary.txt").value_or("")));
}

}  // namespace proctor
