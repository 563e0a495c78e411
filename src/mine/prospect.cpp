#include "mine/prospect.hpp"

#include "author/validation.hpp"
#include "environment/tools.hpp"
#include "mine/draft.hpp"
#include "mine/patterns.hpp"
#include "mine/proof.hpp"
#include "mine/symptoms.hpp"
#include "syntax/document.hpp"
#include "task/pack.hpp"

namespace proctor {
namespace {

constexpr std::size_t rounds_of_proof = 3;
constexpr Duration first_time_limit = std::chrono::minutes(5);

// A recipe under which the commit was proved.
struct ProvedRecipe {
  TestRecipe recipe;
  Showing shown;
};

using Attempted = Result<OrDropped<ProvedRecipe>>;

// Whether the next recipe, which installs or builds more, could do better.
bool blames_the_recipe(const Drop& drop) {
  static const RE2 something_missing(
      R"((?i)no module named|cannot find (module|package)|importerror|NotFoundError|failed to (resolve|load)|MODULE_NOT_FOUND)");
  using enum Drop::Reason;
  return drop.reason == install_failed || drop.reason == tests_do_not_run ||
         (drop.reason == fails_with_fix && has_match(drop.detail, something_missing));
}

// Data or a helper that changed may serve tests in any file.
bool changes_test_support(const Fix& fix) {
  static const RE2 support(R"((?i)fixture|helper|util|support|conftest|data|cases|common)");
  return std::ranges::any_of(fix.tests, [](const FileEdit& edit) {
    return !language_of(edit.path) || has_match(edit.path, support);
  });
}

// pytest reports "tests.test_a.Class::name" for the node "tests/test_a.py::Class::name".
void deselect_slow_tests(const Showing& shown, TestRecipe& recipe,
                         std::vector<SetAsideTest>& left_out) {
  const Strings files = recipe.args;
  for (const std::string& id : shown.slow) {
    const std::size_t split_at = id.find("::");
    // It deselects whatever starts with what it is given.
    const auto is_caught = [&](const std::string& other) { return other.starts_with(id); };
    if (split_at == std::string::npos || std::ranges::any_of(shown.failing, is_caught)) continue;
    for (const std::string& file : files) {
      const std::string module = replace_all(file.substr(0, file.rfind(".py")), "/", ".");
      if (!file.ends_with(".py") ||
          !(id.starts_with(module + ".") || id.starts_with(module + "::")))
        continue;
      const std::string classes = id.substr(module.size(), split_at - module.size());
      recipe.args.push_back("--deselect=" + file + replace_all(classes, ".", "::") +
                            id.substr(split_at));
      left_out.push_back({.test = id, .why = "slow"});
    }
  }
}

Result<Validation> validate_once(const Machine& machine, const fs::path& folder) {
  Task task = TRY(load_task(folder));
  TRY(vet_task(task, machine.cache().scratch()));
  return validate_task(machine, task, 1);
}

// A prompt is the user's to mend, so it costs no task.
void flag_leaks_in_prompt(Validation& validation, MinedTask& task) {
  std::erase_if(validation.problems, [&](const Problem& problem) {
    if (problem.kind != "leak" || !problem.message.ends_with(" in the prompt")) return false;
    task.prompt.flags.push_back(
        {.kind = "leak", .message = problem.message + ", so `validate` refuses it"});
    return true;
  });
}

class Prospect {
 public:
  Prospect(const MineSite& site, const Fix& fix, const std::string& id, const Activity& activity)
      : site_(&site),
        activity_(&activity),
        draft_{.id = id,
               .folder = site.ledger.draft_folder(id),
               .kind = site.kind,
               .fix = fix,
               .roles = site.roles,
               .filter = site.filter,
               .repository = site.history.repository().top} {}
  Prospect(const Prospect&) = delete;
  ~Prospect() { std::ignore = remove_path(draft_.folder); }

  Result<OrDropped<MinedTask>> run() {
    TRY(draft_.write_files(site_->machine.cache().scratch().path()));
    // An agent may put its tests in any file, and a refactoring may break any.
    const bool whole_suite = site_->overrides.whole_suite || site_->kind != TaskKind::fix;
    OrDropped<ProvedRecipe> proved = TRY(try_recipes(whole_suite));
    if (!proved && !whole_suite && proved.error().reason == Drop::Reason::passes_before &&
        changes_test_support(draft_.fix)) {
      if (OrDropped<ProvedRecipe> wider = TRY(try_recipes(true))) proved = std::move(wider);
    }
    if (!proved) return OrDropped<MinedTask>(std::unexpect, proved.error());
    return finish(*proved);
  }

 private:
  Attempted try_recipes(bool whole_suite) {
    const OrDropped<TestRecipes> recipes = recipes_for({.history = site_->history,
                                                        .fix = draft_.fix,
                                                        .roles = site_->roles,
                                                        .overrides = site_->overrides,
                                                        .whole_suite = whole_suite});
    if (!recipes) return OrDropped<ProvedRecipe>(std::unexpect, recipes.error());
    std::optional<Drop> furthest;
    for (const TestRecipe& recipe : *recipes) {
      OrDropped<ProvedRecipe> proved = TRY(try_recipe(recipe));
      if (proved || !blames_the_recipe(proved.error())) return proved;
      if (!furthest || proved.error().reason >= furthest->reason) furthest = proved.error();
    }
    return OrDropped<ProvedRecipe>(std::unexpect, furthest.value_or(Drop()));
  }

  Result<OrDropped<ReadyTask>> make_workspace(const TestRecipe& recipe) {
    const auto drop = [](Drop::Reason reason, const Error& error) {
      return OrDropped<ReadyTask>(dropped(reason, error.cause));
    };
    activity_->enter("setting up");
    TRY(draft_.write_settings(recipe, site_->overrides.set_aside,
                              site_->overrides.timeout.value_or(first_time_limit)));
    Result<Task> task = load_task(draft_.folder);
    if (!task) return drop(Drop::Reason::not_valid, task.error());
    for (const std::string& name :
         task->environment.pinned() == nullptr ? recipe.tools : Strings()) {
      if (const Result<Tool> tool = find_tool(name, {}); !tool)
        return drop(Drop::Reason::missing_tool, tool.error());
    }
    Result<ReadyTask> ready = prepare_task(site_->machine, *task);
    if (ready) return OrDropped<ReadyTask>(std::move(*ready));
    const Error& error = ready.error();
    if (error.kind == Error::Kind::interrupted) return Failure(error);
    if (error.kind == Error::Kind::input) return drop(Drop::Reason::not_valid, error);
    if (error.cause.starts_with("git checkout-index")) return drop(Drop::Reason::unreadable, error);
    if (error.cause.starts_with("the set-up failed"))
      return drop(Drop::Reason::install_failed, error);
    return Failure(error);
  }

  Attempted try_recipe(TestRecipe recipe, std::vector<SetAsideTest> slow = {}) {
    const OrDropped<ReadyTask> ready = TRY(make_workspace(recipe));
    if (!ready) return OrDropped<ProvedRecipe>(std::unexpect, ready.error());
    activity_->enter("proving");
    Prover prover(site_->machine, *ready, site_->kind, site_->overrides.timeout.has_value());
    OrDropped<Showing> shown = TRY(prover.run_until(1));
    if (shown && slow.empty() && recipe.runner == "pytest" && site_->overrides.args.empty()) {
      deselect_slow_tests(*shown, recipe, slow);
      if (!slow.empty()) return try_recipe(std::move(recipe), std::move(slow));
    }
    if (shown) shown = TRY(prover.run_until(rounds_of_proof));
    if (!shown) return OrDropped<ProvedRecipe>(std::unexpect, shown.error());
    std::ranges::move(slow, std::back_inserter(shown->set_aside));
    return ProvedRecipe{.recipe = std::move(recipe), .shown = std::move(*shown)};
  }

  Result<OrDropped<MinedTask>> finish(const ProvedRecipe& proved) {
    const auto& [recipe, shown] = proved;
    const Commit& commit = draft_.fix.commit;
    Strings set_aside = site_->overrides.set_aside;
    for (const SetAsideTest& test : shown.set_aside) {
      if (test.why != "slow") set_aside.push_back(test.test);
    }
    const auto ample = std::chrono::minutes(2 + static_cast<int>(shown.seconds / 6));
    TRY(draft_.write_settings(recipe, set_aside, site_->overrides.timeout.value_or(ample)));
    MinedTask task{.id = draft_.id,
                   .kind = std::string(name_of(site_->kind)),
                   .commit = commit.id,
                   .date = commit.date,
                   .subject = commit.subject(),
                   .language = recipe.language,
                   .folder = recipe.folder,
                   .runner = recipe.runner,
                   .failing = shown.failing,
                   .passing = shown.passing,
                   .set_aside = shown.set_aside,
                   .symptoms = describe_symptoms(draft_.fix, shown.failures)};
    activity_->enter("writing the prompt");
    TRY(PromptWriter(site_->machine, site_->history, site_->sources, draft_.fix, site_->kind)
            .write(draft_.folder, task));
    activity_->enter("validating");
    Validation validation = TRY(validate_once(site_->machine, draft_.folder));
    flag_leaks_in_prompt(validation, task);
    if (!validation.valid())
      return OrDropped<MinedTask>(dropped(Drop::Reason::not_valid, validation.problems[0].message));
    task.warnings = std::move(validation.warnings);
    TRY(site_->ledger.add(task));
    return task;
  }

  const MineSite* site_;
  const Activity* activity_;
  TaskDraft draft_;
};

}  // namespace

Result<OrDropped<MinedTask>> prospect(const MineSite& site, const Fix& fix, const std::string& id,
                                      const Activity& activity) {
  return Prospect(site, fix, id, activity).run();
}

Result<> revisit(const MineSite& site, const Fix& fix, MinedTask& task) {
  const fs::path folder = site.ledger.task_folder(task.id);
  const bool is_new = TRY(
      PromptWriter(site.machine, site.history, site.sources, fix, site.kind).refresh(folder, task));
  TRY(site.ledger.update(task));
  if (!is_new) return {};
  // The lock covers the prompt.
  Validation validation = TRY(validate_once(site.machine, folder));
  flag_leaks_in_prompt(validation, task);
  task.warnings = std::move(validation.warnings);
  for (const Problem& problem : validation.problems)
    task.warnings.push_back("it no longer validates: " + problem.message);
  return site.ledger.update(task);
}

}  // namespace proctor
