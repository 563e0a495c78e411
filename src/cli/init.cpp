#include <fmt/format.h>

#include "author/mutant_proposals.hpp"
#include "author/templates.hpp"
#include "cli/authoring.hpp"
#include "cli/output.hpp"
#include "cli/progress.hpp"
#include "report/columns.hpp"
#include "task/harbor_task.hpp"
#include "task/pack.hpp"

namespace proctor::cli {
namespace {

Result<MutantProposals> propose(const InitOptions& options, const Session& session) {
  Task task = TRY(load_one_task(options.task, Completeness::draft));
  TRY(expect_workspace(task));
  task.environment.prefers_host = options.machine.on_host();
  const auto machine = TRY(open_machine(session, private_folders_of({task}), options.machine));
  TRY(vet_task(task, machine->cache().scratch()));
  Progress progress;
  const Activity activity(progress, task.id, "trying mutants");
  return write_mutants(*machine, task, options.mutants, options.limit);
}

Result<Exit> start_from_templates(const InitOptions& options, const Session& session) {
  Strings folders;
  for (const fs::path& folder : TRY(write_templates(options.task, options.kind)))
    folders.push_back(folder);
  TRY(print(session.json ? json_document({{"tasks", folders}})
                         : indented(fmt::format("Wrote {}.\nNext: proctor validate {}",
                                                join(folders, ", "), options.task),
                                    "")));
  return Exit::done;
}

}  // namespace

Result<Exit> init(const InitOptions& options, const Session& session) {
  if (options.mutants.empty()) return start_from_templates(options, session);
  const MutantProposals proposals = TRY(propose(options, session));
  Json list = Json::array();
  std::vector<Strings> rows;
  for (const WrittenMutant& mutant : proposals.written) {
    list.push_back({{"name", mutant.patch.stem().string()},
                    {"file", mutant.file},
                    {"line", mutant.line},
                    {"kind", mutant.kind},
                    {"description", mutant.description}});
    rows.push_back({mutant.patch.stem().string(), mutant.description});
  }
  TRY(print(
      session.json
          ? json_document(
                {{"mutants", list}, {"proposed", proposals.proposed}, {"tried", proposals.tried}})
          : fmt::format("{}Wrote {}, of {} tried and {} proposed.\n", columns(rows),
                        counted(rows.size(), "mutant"), proposals.tried, proposals.proposed)));
  say("Some may change no behaviour. `proctor validate` names those that the reference tests "
      "miss.\n");
  return Exit::done;
}

}  // namespace proctor::cli
