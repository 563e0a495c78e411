#include "atif/v2_lineage.hpp"

#include <fmt/format.h>

#include "atif/v2_branches.hpp"
#include "atif/v2_merging.hpp"
#include "base/input.hpp"

namespace proctor::atif {
namespace {

class LineageBuilder {
 public:
  LineageBuilder(std::vector<EventLine> lines, CopyAllowance& allowance)
      : lines_(std::move(lines)), ends_(lines_.size()), allowance_(allowance) {
    for (std::size_t line = 1; line < lines_.size(); ++line)
      forks_.emplace(lines_[line].fork, line);
  }

  Result<Lineage> build(const std::string& id) {
    Lineage lineage;
    TRY(branch_off(nullptr, lineage.trunk, 0));
    TRY(follow(0, lineage.trunk, 0));
    strands_.push_back({.id = id, .header = ends_[0].header, .steps = ends_[0].steps});
    for (std::size_t line = 1; line < lines_.size(); ++line) TRY(add_branch(line));
    lineage.strands = std::move(strands_);
    return lineage;
  }

 private:
  struct LineEnd {
    Json header;
    Turns::Steps steps;
    std::size_t steps_at_fork = 0;
    std::size_t step_of_fork = 0;
  };

  Result<> follow(std::size_t line, Turns& turns, std::size_t depth) {
    if (depth > deepest_lineage) return lineage_too_deep();
    for (const Json* event : lines_[line].events) {
      TRY(allowance_.spend(turns.add(*event)));
      TRY(branch_off(event, turns, depth));
    }
    ends_[line].header = turns.header();
    ends_[line].steps = turns.steps();
    return {};
  }

  Result<> branch_off(const Json* event, const Turns& turns, std::size_t depth) {
    for (auto [fork, last] = forks_.equal_range(event); fork != last; ++fork) {
      TRY(allowance_.spend(turns.cost_of_branch()));
      LineEnd& end = ends_[fork->second];
      end.steps_at_fork = turns.steps().size();
      if (event != nullptr) end.step_of_fork = turns.step_of_event(text_member(*event, "event_id"));
      Turns branch = turns.branch();
      TRY(follow(fork->second, branch, depth + 1));
    }
    return {};
  }

  [[nodiscard]] std::string reason_of(std::size_t line) const {
    if (!lines_[line].reason.empty()) return lines_[line].reason;
    const LineEnd& end = ends_[line];
    const std::size_t added = end.steps.size() - end.steps_at_fork;
    return added == 0 || (added == 1 && (*end.steps.back())["source"] == "agent") ? "retry"
                                                                                  : "rewind";
  }

  // The line in which a step that a branch inherited was opened.
  [[nodiscard]] std::size_t origin_of(std::size_t line, std::size_t step) const {
    while (step < ends_[line].steps_at_fork) line = lines_[line].parent;
    return line;
  }

  Result<> add_branch(std::size_t line) {
    const LineEnd& end = ends_[line];
    const std::size_t parent = lines_[line].parent;
    const std::string reason = reason_of(line);
    const std::string stem = fmt::format("{}#{}", strands_[parent].id, reason);
    Strand strand{.id = fmt::format("{}-{}", stem, ++numbers_[stem]), .header = end.header};
    Json& header = strand.header;
    header.update({{"parent_trajectory_id", strands_[parent].id}, {"parent_reason", reason}});
    header.erase("parent_steps_excluded");
    if (const Json* fork = lines_[line].fork) header["parent_event_id"] = (*fork)["event_id"];
    if (end.step_of_fork > 0) header["parent_step_id"] = end.step_of_fork;
    if (end.steps_at_fork > 0) header["parent_steps_excluded"] = true;
    TRY(allowance_.spend(strand.id.size() + bytes_in(header)));

    // A step that neither line changed after the fork is still one object.
    std::size_t step = 0;
    while (step < end.steps_at_fork && end.steps[step] == ends_[parent].steps[step]) ++step;
    strand.steps_left_out = step;
    for (; step < end.steps_at_fork; ++step) {
      Json& copy = *strand.steps.emplace_back(std::make_shared<Json>(*end.steps[step]));
      copy.emplace("original_trajectory_id", strands_[origin_of(line, step)].id);
      copy.emplace("original_trajectory_reason", reason);
      TRY(allowance_.spend(bytes_in(copy)));
    }
    for (; step < end.steps.size(); ++step) strand.steps.push_back(end.steps[step]);
    strands_.push_back(std::move(strand));
    return {};
  }

  std::vector<EventLine> lines_;
  std::vector<LineEnd> ends_;
  CopyAllowance& allowance_;
  std::multimap<const Json*, std::size_t> forks_;
  std::vector<Strand> strands_;
  std::map<std::string, int> numbers_;
};

}  // namespace

Result<> CopyAllowance::spend(std::size_t bytes) {
  spent_ += bytes;
  if (spent_ <= largest_text) return {};
  return bad_input({},
                   fmt::format("these events' branches repeat more than {} between them",
                               describe_size(largest_text)),
                   "leave some of the branches out");
}

Result<Lineage> lineage_of(const std::string& id, const std::vector<const Json*>& events,
                           CopyAllowance& allowance) {
  Lineage lineage = TRY(LineageBuilder(lines_of(events), allowance).build(id));
  // A line that starts afresh has left the event that named the agent behind.
  Json agent{{"name", "unknown"}};
  for (const Json* event : events) {
    const Json& said = member(member(*event, "trajectory"), "agent");
    if (!said.is_null()) merge_object("agent", agent, said);
  }
  for (Strand& strand : lineage.strands) {
    if (member(strand.header, "agent").contains("name")) continue;
    TRY(allowance.spend(bytes_in(agent)));
    Json whole = agent;
    merge_object("agent", whole, strand.header.value("agent", Json::object()));
    strand.header["agent"] = std::move(whole);
  }
  return lineage;
}

Failure lineage_too_deep() {
  return bad_input(
      {},
      fmt::format("these trajectories descend from each other more than {} deep, or in a ring",
                  deepest_lineage),
      "check each parent_trajectory_id, or leave some of the branches out");
}

}  // namespace proctor::atif
