#include "run/sharding.hpp"

#include <fmt/format.h>

#include "base/digest.hpp"

namespace proctor {
namespace {

Result<PlannedShard> parse_shard(std::string_view text) {
  const auto parts = split(text, '/');
  const std::int64_t index = parse_integer(parts.front()).value_or(0);
  const std::int64_t count = parse_integer(parts.back()).value_or(0);
  if (parts.size() != 2 || index < 1 || index > count || count > PlannedShard::most) {
    return bad_input(
        {}, fmt::format("--shard: \"{}\" is not a shard", text),
        fmt::format("give I/N, with I from 1 to N and N up to {}, as in 2/4", PlannedShard::most));
  }
  return PlannedShard{.index = static_cast<int>(index), .count = static_cast<int>(count)};
}

// Shards are planned apart, so it covers only what each can know without preparing every task.
Result<std::string> digest_of_whole(const Entries& entries, std::optional<int> replicates) {
  Json whole{{"replicates", replicates}, {"judges", plan_judges(entries.judges)}};
  for (const Task& task : entries.tasks) {
    whole["tasks"].push_back(Strings{task.id, task.pack_version});
  }
  for (const Agent& agent : entries.agents) {
    whole["agents"][agent.name] = TRY(digest_agent(agent));
  }
  return sha256(json_line(whole));
}

}  // namespace

Result<> take_shard(std::string_view text, std::optional<int> replicates, Entries& entries) {
  PlannedShard shard = TRY(parse_shard(text));
  if (shard.count > std::ssize(entries.tasks)) {
    return bad_input({},
                     fmt::format("--shard: {} cannot be split into {} shards",
                                 counted(entries.tasks.size(), "task"), shard.count),
                     "use no more shards than there are tasks");
  }
  shard.whole = TRY(digest_of_whole(entries, replicates));
  std::vector<Task> own;
  for (int place = 0; Task& task : entries.tasks) {
    if (place++ % shard.count == shard.index - 1) own.push_back(std::move(task));
  }
  entries.tasks = std::move(own);
  entries.shard = std::move(shard);
  return {};
}

}  // namespace proctor
