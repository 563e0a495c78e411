#include "formats/atif.hpp"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/files.hpp"
#include "base/unicode.hpp"
#include "formats/atif_fields.hpp"

namespace proctor {
namespace {

constexpr std::size_t most_atif_problems = 100;
constexpr std::string_view atif_v1 = "ATIF-v1.";
constexpr int newest_atif_minor = 8;

std::optional<int> atif_minor_of(const Json& trajectory) {
  const std::string version = text_member(trajectory, "schema_version");
  for (int minor = 0; minor <= newest_atif_minor; ++minor) {
    if (version == fmt::format("{}{}", atif_v1, minor)) return minor;
  }
  return std::nullopt;
}

// A field that is null counts as absent, as Harbor writes many so.
bool has_field(const Json& object, std::string_view name) {
  return !member(object, name).is_null();
}

const Json& list_member(const Json& object, std::string_view name) {
  static const Json none = Json::array();
  return member(object, name).is_array() ? member(object, name) : none;
}

class AtifValidator {
 public:
  explicit AtifValidator(const Json& document) {
    collect_ids(document);
    visit("trajectory", document, "$", newest_atif_minor);
  }
  Strings take() { return std::move(problems_); }

 private:
  void expect(bool holds, const std::string& path, std::string_view otherwise) {
    if (holds || problems_.size() >= most_atif_problems) return;
    problems_.push_back(printable(fmt::format("{} {}", abridge(path, 200), otherwise)));
  }

  void collect_ids(const Json& trajectory) {
    for (const Json& embedded : list_member(trajectory, "subagent_trajectories")) {
      embedded_.insert(text_member(embedded, "trajectory_id"));
      collect_ids(embedded);
    }
  }

  void visit(std::string_view kind, const Json& object, const std::string& path, int minor) {
    expect(object.is_object(), path, "must be an object");
    if (!object.is_object()) return;
    if (kind == "trajectory") minor = check_trajectory(object, path);
    const auto fields = atif::fields_of(kind);
    for (const auto& [name, value] : object.items()) {
      expect(std::ranges::count(fields, name, &atif::Field::name) > 0,
             fmt::format("{}.{}", path, name), "is no field of ATIF; your own go in `extra`");
    }
    for (const atif::Field& field : fields)
      visit_field(field, member(object, field.name), fmt::format("{}.{}", path, field.name), minor);
    if (kind == "step") check_step(object, path);
    if (kind == "part") check_part(object, path, minor);
    if (kind == "reference") check_reference(object, path, minor);
  }

  void visit_field(const atif::Field& field, const Json& value, const std::string& path,
                   int minor) {
    expect(!value.is_null() || !field.required, path, "is missing");
    if (value.is_null()) return;
    expect(minor >= field.since, path, fmt::format("needs {}{}", atif_v1, field.since));
    const bool fits = field.kind.fits(value);
    expect(fits, path, fmt::format("must be {}", field.kind.description));
    if (!fits || field.holds.empty()) return;
    if (value.is_object()) visit(field.holds, value, path, minor);
    for (std::size_t i = 0; value.is_array() && i < value.size(); ++i)
      visit(field.holds, value[i], fmt::format("{}[{}]", path, i), minor);
  }

  // Gives the minor version that its fields are held to.
  int check_trajectory(const Json& trajectory, const std::string& path) {
    const int minor = atif_minor_of(trajectory).value_or(newest_atif_minor);
    expect(atif_minor_of(trajectory) || !has_field(trajectory, "schema_version"),
           path + ".schema_version",
           fmt::format("must be from {0}0 to {0}{1}", atif_v1, newest_atif_minor));
    expect(minor >= 7 || !text_member(trajectory, "session_id").empty(), path + ".session_id",
           "is required before ATIF-v1.7");
    expect(member(trajectory, "steps") != Json::array(), path + ".steps", "is empty");
    std::size_t done = 0;
    for (const Json& step : list_member(trajectory, "steps")) {
      expect(member(step, "step_id") == done + 1, fmt::format("{}.steps[{}].step_id", path, done),
             fmt::format("must be {}", done + 1));
      ++done;
    }
    std::set<std::string> ids{""};
    for (const Json& embedded : list_member(trajectory, "subagent_trajectories")) {
      expect(ids.insert(text_member(embedded, "trajectory_id")).second,
             path + ".subagent_trajectories", "must each have a trajectory_id of its own");
    }
    return minor;
  }

  void check_step(const Json& step, const std::string& path) {
    for (const char* name :
         {"model_name", "reasoning_effort", "reasoning_content", "tool_calls", "metrics"}) {
      expect(member(step, "source") == "agent" || !has_field(step, name), path + "." + name,
             "is only for the agent's steps");
    }
    for (const char* name : {"reasoning_content", "metrics"}) {
      expect(member(step, "llm_call_count") != 0 || !has_field(step, name), path + "." + name,
             "cannot go with an llm_call_count of 0");
    }
    std::set<std::string> calls;
    for (const Json& call : list_member(step, "tool_calls"))
      calls.insert(text_member(call, "tool_call_id"));
    std::size_t index = 0;
    for (const Json& result : list_member(member(step, "observation"), "results")) {
      expect(!has_field(result, "source_call_id") ||
                 calls.contains(text_member(result, "source_call_id")),
             fmt::format("{}.observation.results[{}].source_call_id", path, index++),
             "names no tool call of this step");
    }
  }

  void check_part(const Json& part, const std::string& path, int minor) {
    static const std::map<std::string, Strings> media{
        {"image", {"jpeg", "png", "gif", "webp"}},
        {"audio", {"wav", "mpeg", "mp4", "aac", "ogg", "flac", "webm", "aiff"}}};
    const std::string type = text_member(part, "type");
    const bool is_text = type == "text";
    expect(is_text || media.contains(type), path + ".type",
           R"(must be "text", "image" or "audio")");
    expect(type != "audio" || minor >= 8, path, "is audio, which needs ATIF-v1.8");
    expect(has_field(part, "text") == is_text && has_field(part, "source") != is_text, path,
           is_text ? "must have `text` and no `source`" : "must have `source` and no `text`");
    if (!media.contains(type) || !has_field(part, "source")) return;
    const Json& source = part["source"];
    const auto is_given = [&](const std::string& form) {
      return member(source, "media_type") == type + "/" + form;
    };
    expect(std::ranges::any_of(media.at(type), is_given), path + ".source.media_type",
           fmt::format("must be {}/ and one of: {}", type, join(media.at(type), ", ")));
    expect(type == "audio" || !has_field(source, "duration_sec"), path + ".source.duration_sec",
           "is only for audio");
  }

  void check_reference(const Json& reference, const std::string& path, int minor) {
    if (minor < 7) {
      expect(has_field(reference, "session_id"), path + ".session_id",
             "is required before ATIF-v1.7");
    } else if (!has_field(reference, "trajectory_path")) {
      expect(has_field(reference, "trajectory_id") &&
                 embedded_.contains(text_member(reference, "trajectory_id")),
             path,
             "must have a trajectory_path, or the trajectory_id of one of subagent_trajectories");
    }
  }

  std::set<std::string> embedded_;
  Strings problems_;
};

}  // namespace

Strings atif_problems(const Json& document) { return AtifValidator(document).take(); }

Result<Strings> atif_problems_in(std::string_view text, const fs::path& path) {
  const Result<Json> document = parse_json(text);
  // Version 2 has a record on each line, and each has a type.
  const Json first =
      document ? Json() : parse_json(text.substr(0, text.find('\n'))).value_or(Json());
  const Json& head = document ? *document : first;
  if (has_field(head, "type") && !has_field(head, "steps")) {
    return bad_input({.file = path},
                     "this is in the form of ATIF v2, a draft that proctor does not read",
                     "give a trajectory in ATIF v1.0 to v1.8, which is one JSON object");
  }
  if (document) return atif_problems(*document);
  return Strings{fmt::format("line {}: {}", document.error().place.line, document.error().cause)};
}

Result<std::string> read_atif_file(const fs::path& path) {
  std::string text = TRY(read_text_file(path));
  const Strings problems = TRY(atif_problems_in(text, path));
  if (problems.empty()) return text;
  return bad_input({.file = path}, "this is not a valid ATIF trajectory: " + problems[0],
                   "`proctor validate` on the file lists every problem");
}

}  // namespace proctor
