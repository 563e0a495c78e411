#pragma once

#include <cstdint>

#include "base/text.hpp"
#include "terms/usage.hpp"

namespace proctor {

struct ToolCall {
  std::string id;
  std::string name;
  Json input;  // an object; or text, for a free-form tool and for arguments that are not JSON
};

struct ToolResult {
  std::string call_id;
  std::string name;  // the tool's
  std::string text;
  bool failed = false;
};

// One message to a model, or one reply with what its tools gave back.
struct TrajectoryStep {
  enum class Source : std::uint8_t { system, user, agent };

  Source source = Source::agent;
  std::string text;
  std::string time;      // in ISO 8601; `Trajectory::add` fills it in
  int conversation = 1;  // a client's subagents and side calls have numbers of their own
  Json extra = Json::object();

  // The rest is only for the agent's steps.
  std::string reasoning;
  std::vector<ToolCall> calls;
  std::vector<ToolResult> results;
  std::string model;
  std::optional<Usage> usage;
  std::optional<double> usd;
};

struct TrajectoryAuthor {
  std::string name;
  std::optional<std::string> version;
  std::optional<std::string> model;
};

// What an agent said and did, in order. Its size is bounded: long texts lose their middles, and
// once it is full it takes no more.
class Trajectory {
 public:
  // Says false if it is full.
  bool add(TrajectoryStep step);
  // The same for a step that was taken elsewhere, whose time may be unknown.
  bool add_past(TrajectoryStep step);
  void add_result(std::size_t step, ToolResult result);

  [[nodiscard]] const std::vector<TrajectoryStep>& steps() const { return steps_; }
  // In the Agent Trajectory Interchange Format, which needs at least one step.
  [[nodiscard]] Json atif(const TrajectoryAuthor& author) const;

 private:
  void fit(std::string& text);
  void fit(ToolResult& result);

  std::vector<TrajectoryStep> steps_;
  std::size_t size_ = 0;
  bool cut_ = false;
  bool steps_lost_ = false;
};

// Beside a trial's record.
constexpr const char* trajectory_file = "trajectory.json";
// What that was made from, if outside work came with ATIF v2.
constexpr const char* given_trajectory_file = "trajectory.given.jsonl";

// Writes `folder/trajectory.json`, unless there are no steps.
Result<> write_trajectory(const fs::path& folder, const Trajectory& trajectory,
                          const TrajectoryAuthor& author);

}  // namespace proctor
