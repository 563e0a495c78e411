#include "agent/loop_tools.hpp"

#include <algorithm>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/unicode.hpp"

namespace proctor {
namespace {

constexpr std::size_t longest_result = 16 * kibibyte;
constexpr std::size_t largest_for_edit_tool = 4 * mebibyte;
constexpr std::size_t longest_path = 4000;
constexpr std::int64_t usual_seconds = 120;
constexpr std::int64_t usual_lines = 400;

// The start and the end of a stream, in bounded memory.
class BoundedText {
 public:
  explicit BoundedText(std::size_t limit) : half_(limit / 2) {}

  void add(std::string_view bytes) {
    text_ += bytes;
    if (text_.size() <= 2 * half_) return;
    const std::size_t excess = text_.size() - (2 * half_);
    text_.erase(half_, excess);
    lost_ += excess;
  }

  [[nodiscard]] bool whole() const { return lost_ == 0; }
  [[nodiscard]] std::string text() const {
    if (whole()) return text_;
    return fmt::format("{}\n[{} bytes cut]\n{}", text_.substr(0, half_), lost_,
                       text_.substr(half_));
  }

 private:
  std::size_t half_;
  std::string text_;
  std::uint64_t lost_ = 0;
};

struct ToolScript {
  std::string text;
  Strings arguments;
  std::string input;
  std::int64_t seconds = usual_seconds;
  std::size_t most_output = longest_result;
};

struct ToolOutput {
  std::string text;
  bool failed = false;
  bool whole = true;
};

ToolOutput complaint(std::string text) { return {.text = std::move(text), .failed = true}; }

// One call, with its input checked against its tool's parameters.
struct ToolUse {
  Workplace& workplace;
  const Json& input;
  const Cancellation& stop;

  [[nodiscard]] std::string text(std::string_view key) const { return text_member(input, key); }
  [[nodiscard]] std::int64_t count(std::string_view key, std::int64_t usual) const {
    const std::int64_t given = integer_member(input, key);
    return given > 0 ? std::min<std::int64_t>(given, 1'000'000'000) : usual;
  }

  // What the model wrote goes on stdin, and the script enters the workspace itself, so that nothing
  // an agent does can keep the command from starting and so void its trial.
  [[nodiscard]] Result<ToolOutput> run(const ToolScript& script) const {
    BoundedText output(script.most_output);
    const Sink sink = [&](std::string_view bytes) { output.add(bytes); };
    const UniqueFd stream = TRY(memory_file(script.input));
    Command command{.arguments = {"sh", "-c",
                                  fmt::format("exec 2>&1; cd {} || exit; {}",
                                              shell_quote(workplace.folder()), script.text),
                                  "sh"},
                    .folder = "/",
                    .input = stream.get(),
                    .output = sink,
                    .errors = sink,
                    .timeout = std::chrono::seconds(script.seconds),
                    .leave_running = true};
    std::ranges::copy(script.arguments, std::back_inserter(command.arguments));
    const Ending ending = TRY(workplace.run(std::move(command), stop));

    ToolOutput result{.text = output.text(), .failed = ending.status != 0, .whole = output.whole()};
    if (!result.failed) return result;
    if (!result.text.empty() && !result.text.ends_with('\n')) result.text += '\n';
    result.text += ending.status
                       ? fmt::format("[exit status {}]", *ending.status)
                       : fmt::format("[stopped after {}]", describe_seconds(ending.seconds));
    return result;
  }

  [[nodiscard]] Result<ToolOutput> store(std::string contents) const {
    return run({.text = R"sh(mkdir -p -- "$(dirname -- "$1")" && cat >"$1" && echo written)sh",
                .arguments = {text("path")},
                .input = std::move(contents)});
  }
};

Result<ToolOutput> run_shell(const ToolUse& use) {
  return use.run(
      {.text = R"(command -v bash >/dev/null && exec bash -c "$1" bash; exec sh -c "$1" sh)",
       .arguments = {R"(script=$(cat); exec </dev/null; eval "$script")"},
       .input = use.text("command"),
       .seconds = use.count("timeout_seconds", usual_seconds)});
}

Result<ToolOutput> read_lines(const ToolUse& use) {
  constexpr const char* script = R"sh(
      [ -f "$1" ] || { echo "there is no file $1"; exit 1; }
      tail -n "+$2" <"$1" | head -n "$3"
      more=$(tail -n "+$(($2 + $3))" <"$1" | head -c 1 | wc -c)
      [ "$more" -eq 0 ] || echo "[more lines follow]")sh";
  return use.run({.text = script,
                  .arguments = {use.text("path"), std::to_string(use.count("first_line", 1)),
                                std::to_string(use.count("lines", usual_lines))}});
}

Result<ToolOutput> write_whole(const ToolUse& use) { return use.store(use.text("contents")); }

Result<ToolOutput> replace_once(const ToolUse& use) {
  const std::string old_text = use.text("old_text");
  if (old_text.empty()) return complaint("old_text is empty; write_file makes a new file");
  ToolOutput file =
      TRY(use.run({.text = R"(head -c "$2" <"$1")",
                   .arguments = {use.text("path"), std::to_string(largest_for_edit_tool + 1)},
                   .most_output = largest_for_edit_tool}));
  if (file.failed) return complaint(abridge(file.text, longest_result));
  if (!file.whole) return complaint("the file is too large to edit; use the shell");
  const std::size_t at = file.text.find(old_text);
  if (at == std::string::npos) return complaint("the file does not hold old_text");
  if (file.text.find(old_text, at + 1) != std::string::npos) {
    return complaint("the file holds old_text more than once; give more of the text around it");
  }
  return use.store(file.text.replace(at, old_text.size(), use.text("new_text")));
}

Result<ToolOutput> hand_in(const ToolUse& use) { return ToolOutput{.text = use.text("answer")}; }

struct ToolParameter {
  std::string name;
  std::string description;
  bool is_count = false;  // a count may be left out, and a text may not
};

struct LoopTool {
  std::string name;
  std::string description;
  std::vector<ToolParameter> parameters;
  Result<ToolOutput> (*use)(const ToolUse&);
};

const std::vector<LoopTool>& tool_table() {
  const auto count = [](std::string name, std::string_view what, std::int64_t usual) {
    return ToolParameter{.name = std::move(name),
                         .description = fmt::format("{} (default: {})", what, usual),
                         .is_count = true};
  };
  static const ToolParameter path{.name = "path",
                                  .description = "Absolute, or relative to the workspace"};
  static const std::vector<LoopTool> tools{
      {.name = "shell",
       .description = "Runs a command in a new shell, in the workspace, with no input. Gives its "
                      "output, without the middle if it is long. A background process goes on, if "
                      "its output is redirected.",
       .parameters = {{.name = "command", .description = "For bash, or for sh if there is none"},
                      count("timeout_seconds", "When to stop it", usual_seconds)},
       .use = run_shell},
      {.name = "read_file",
       .description = "Gives lines of a text file.",
       .parameters = {path, count("first_line", "Where to start", 1),
                      count("lines", "How many to give", usual_lines)},
       .use = read_lines},
      {.name = "write_file",
       .description = "Makes or replaces a file, and makes the folders above it.",
       .parameters = {path, {.name = "contents", .description = "All of the file"}},
       .use = write_whole},
      {.name = "edit_file",
       .description = "Replaces one piece of a file.",
       .parameters = {path,
                      {.name = "old_text", .description = "Text that the file holds exactly once"},
                      {.name = "new_text", .description = "What takes its place"}},
       .use = replace_once},
      {.name = std::string(submit_tool),
       .description = "Hands in the workspace as it is, and ends the work.",
       .parameters = {{.name = "answer",
                       .description = "The answer that the task asks for, or else what you did"}},
       .use = hand_in}};
  return tools;
}

std::optional<std::string> mistake_in(const Json& input, const LoopTool& tool) {
  if (!input.is_object()) return "the arguments are not a JSON object";
  for (const ToolParameter& parameter : tool.parameters) {
    const Json& value = member(input, parameter.name);
    if (!parameter.is_count && !value.is_string())
      return parameter.name + " must be given, as text";
    if (parameter.is_count && !value.is_null() && !(value.is_number_integer() && value > 0)) {
      return parameter.name + " must be a whole number, 1 or more";
    }
  }
  const std::string path = text_member(input, "path");
  if (path.size() > longest_path || path.contains('\0')) return "no file can have that path";
  return std::nullopt;
}

Result<ToolOutput> dispatch_tool(const ToolUse& use, const std::string& name) {
  const auto tool = std::ranges::find(tool_table(), name, &LoopTool::name);
  if (tool == tool_table().end()) {
    Strings names;
    for (const LoopTool& known : tool_table()) names.push_back(known.name);
    return complaint("there is no such tool; there are " + join(names, ", "));
  }
  if (auto mistake = mistake_in(use.input, *tool)) return complaint(std::move(*mistake));
  return tool->use(use);
}

}  // namespace

std::vector<ToolDefinition> loop_tools() {
  std::vector<ToolDefinition> definitions;
  for (const LoopTool& tool : tool_table()) {
    Json schema{{"type", "object"}};
    for (const ToolParameter& parameter : tool.parameters) {
      schema["properties"][parameter.name] = {{"type", parameter.is_count ? "integer" : "string"},
                                              {"description", parameter.description}};
      if (!parameter.is_count) schema["required"].push_back(parameter.name);
    }
    definitions.push_back(
        {.name = tool.name, .description = tool.description, .parameters = std::move(schema)});
  }
  return definitions;
}

Result<ToolResult> use_tool(Workplace& workplace, const ToolCall& call, const Cancellation& stop) {
  const ToolOutput output =
      TRY(dispatch_tool({.workplace = workplace, .input = call.input, .stop = stop}, call.name));
  return ToolResult{.call_id = call.id,
                    .name = call.name,
                    .text = valid_utf8(output.text),
                    .failed = output.failed};
}

}  // namespace proctor
