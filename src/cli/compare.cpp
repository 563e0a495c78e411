#include "cli/output.hpp"
#include "cli/verbs.hpp"
#include "record/shards.hpp"
#include "report/comparison_report.hpp"
#include "report/results.hpp"

namespace proctor::cli {

Result<Exit> compare(const CompareOptions& options, const Session& session) {
  const Results before =
      TRY(read_results(TRY(open_runs_or_shards({options.first})), Trajectories::skip));
  const Results after =
      TRY(read_results(TRY(open_runs_or_shards({options.second})), Trajectories::skip));
  const Comparison comparison =
      TRY(compare_results(before, after,
                          {.before = options.before,
                           .after = options.after,
                           .must_pass = options.must_pass,
                           .alpha = options.alpha.value_or(significance),
                           .allow_changed_tasks = options.allow_changed_tasks}));
  if (session.json || options.format == "json") {
    TRY(print(json_document(comparison_json(comparison))));
  } else {
    const Page page = comparison_page(comparison, options.gate);
    TRY(print(options.format == "md" ? markdown_text(page) : terminal_text(page)));
  }
  return options.gate && !comparison.objections.empty() ? Exit::said_no : Exit::done;
}

}  // namespace proctor::cli
