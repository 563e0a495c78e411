#include "agent/loop.hpp"

#include <fmt/format.h>

#include "agent/loop_tools.hpp"
#include "model/call_timer.hpp"

namespace proctor {
namespace {

constexpr const char* loop_system_prompt =
    "You are a software engineer, working in the repository at {}. Use the tools to do "
    "what the user asks, and check your work. Do not wait for answers to questions: decide for "
    "yourself. When you are done, call submit.";
constexpr const char* go_on_after_cut =
    "Your reply was cut off at the limit on its length. Go on in smaller steps.";
constexpr int most_cuts_in_a_row = 3;

}  // namespace

Loop::Loop(Gateway& gateway, Workplace& workplace, AgentLog& log)
    : conversation_(gateway, fmt::format(loop_system_prompt, workplace.folder()), loop_tools()),
      workplace_(&workplace),
      log_(&log) {}

Result<Stint> Loop::work(const std::string& message, const Cancellation& stop) {
  say(message);
  Stint stint;
  const CallTimer timer(stop, [&] { return Clock::now() + workplace_->clock().left(); });
  const auto must_end = [&] { return stop.cancelled() || workplace_->is_spent(); };
  for (int cuts = 0; !must_end();) {
    const Result<Reply> reply = conversation_.next(timer.cancellation());
    if (!reply && must_end()) break;
    if (!reply) {
      stint.error = "the model's call failed: " + reply.error().cause;
      note({{"type", "error"}, {"text", *stint.error}});
      return stint;
    }
    const Turn& turn = reply->turn;
    note({{"type", "reply"}, {"text", turn.text}, {"stop_reason", reply->stop_reason}});
    if (!trim(turn.text).empty()) stint.answer = turn.text;
    if (reply->stop == Reply::Stop::refusal) {
      for (const ToolCall& call : turn.calls) conversation_.give_result(call, "not run", true);
      return stint;
    }
    if (auto submitted = TRY(carry_out(turn.calls, stop))) return Stint{.answer = submitted};

    cuts = reply->stop == Reply::Stop::length ? cuts + 1 : 0;
    if (cuts == 0 && turn.calls.empty()) return stint;
    if (cuts == most_cuts_in_a_row) {
      stint.error = "the model's replies keep running past the limit on their length";
      return stint;
    }
    if (cuts > 0) say(go_on_after_cut);
  }
  stint.cut_short = true;
  return stint;
}

Result<std::optional<std::string>> Loop::carry_out(const std::vector<ToolCall>& calls,
                                                   const Cancellation& stop) {
  std::optional<std::string> answer;
  for (const ToolCall& call : calls) {
    note({{"type", "call"}, {"id", call.id}, {"tool", call.name}, {"input", call.input}});
    ToolResult result{.text = "not run", .failed = true};
    if (!answer && !stop.cancelled() && !workplace_->is_spent()) {
      result = TRY(use_tool(*workplace_, call, stop));
    }
    if (call.name == submit_tool && !result.failed) {
      answer = std::exchange(result.text, "submitted");
    }
    if (result.text.empty()) result.text = "(no output)";
    note({{"type", "result"}, {"id", call.id}, {"text", result.text}, {"failed", result.failed}});
    conversation_.give_result(call, std::move(result.text), result.failed);
  }
  return answer;
}

void Loop::say(const std::string& text) {
  note({{"type", "user"}, {"text", text}});
  conversation_.say(text);
}

void Loop::note(const Json& event) { log_->write(json_line(event) + "\n"); }

}  // namespace proctor
