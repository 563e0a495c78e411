#pragma once

#include "cli/flags.hpp"
#include "formats/imported_pack.hpp"

// The verbs `import` and `export`, with a file for each format.
namespace proctor::cli {

Action describe_import(CLI::App& app);
Action describe_export(CLI::App& app);

Result<> expect_new_file(const fs::path& output);
// Prints the account. It is bad input if every task was refused.
Result<Exit> conclude_import(const ImportAccount& account, const Session& session);

Action describe_export_workspace(CLI::App& app);
Action describe_import_harbor(CLI::App& app);
Action describe_export_harbor(CLI::App& app);
Action describe_import_swebench(CLI::App& app);
Action describe_export_swebench(CLI::App& app);
Action describe_import_agentclash(CLI::App& app);
Action describe_export_agentclash(CLI::App& app);
Action describe_import_atif(CLI::App& app);

}  // namespace proctor::cli
