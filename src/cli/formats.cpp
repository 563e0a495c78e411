#include "cli/formats.hpp"

#include "cli/output.hpp"

namespace proctor::cli {

Action describe_import(CLI::App& app) {
  const std::vector<Verb> formats{
      {.name = "harbor",
       .summary = "Harbor tasks, SWE-Atlas's among them",
       .describe = describe_import_harbor},
      {.name = "swebench",
       .summary = "SWE-bench instances; or predictions, to be graded",
       .describe = describe_import_swebench},
      {.name = "agentclash",
       .summary = "A challenge pack, with its validators, judges and scorecard",
       .describe = describe_import_agentclash},
      {.name = "atif",
       .summary = "A trajectory in ATIF v2, consolidated or as v1",
       .describe = describe_import_atif},
  };
  return add_words(app, formats);
}

Action describe_export(CLI::App& app) {
  const std::vector<Verb> formats{
      {.name = "workspace",
       .summary = "A task's repository and prompt, for an agent elsewhere",
       .describe = describe_export_workspace},
      {.name = "harbor",
       .summary = "A run as a job directory, or tasks as Harbor tasks",
       .describe = describe_export_harbor},
      {.name = "swebench",
       .summary = "A run's patches, as SWE-bench predictions",
       .describe = describe_export_swebench},
      {.name = "agentclash",
       .summary = "A run's ranking, in AgentClash's JSON",
       .describe = describe_export_agentclash},
  };
  return add_words(app, formats);
}

Result<> expect_new_file(const fs::path& output) {
  std::error_code absent;
  if (!fs::exists(fs::symlink_status(output, absent))) return {};
  return bad_input({.file = output}, "this exists already", "choose a new file with -o");
}

Result<Exit> conclude_import(const ImportAccount& account, const Session& session) {
  TRY(print(session.json ? json_document(import_json(account)) : import_text(account)));
  return account.pack.empty() ? Exit::bad_input : Exit::done;
}

}  // namespace proctor::cli
