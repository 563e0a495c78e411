#include "atif/v1_validation.hpp"

#include <algorithm>
#include <map>
#include <set>

#include <fmt/format.h>

#include "atif/v1_fields.hpp"

namespace proctor::atif {
namespace {

constexpr std::string_view atif_v1 = "ATIF-v1.";
constexpr int newest_atif_minor = 8;

std::optional<int> atif_minor_of(const Json& trajectory) {
  const std::string version = text_member(trajectory, "schema_version");
  for (int minor = 0; minor <= newest_atif_minor; ++minor) {
    if (version == fmt::format("{}{}", atif_v1, minor)) return minor;
  }
  return std::nullopt;
}

class V1Validator : Breaches {
 public:
  explicit V1Validator(const Json& document) {
    collect_ids(document);
    visit("trajectory", document, "$", newest_atif_minor);
  }
  using Breaches::take;

 private:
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
    const auto fields = v1_fields_of(kind);
    for (const auto& [name, value] : object.items()) {
      expect(std::ranges::count(fields, name, &V1Field::name) > 0, fmt::format("{}.{}", path, name),
             "is no field of ATIF; your own go in `extra`");
    }
    for (const V1Field& field : fields)
      visit_field(field, member(object, field.name), fmt::format("{}.{}", path, field.name), minor);
    if (kind == "step") check_step(object, path);
    if (kind == "part") check_part(object, path, minor);
    if (kind == "reference") check_reference(object, path, minor);
  }

  void visit_field(const V1Field& field, const Json& value, const std::string& path, int minor) {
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
};

}  // namespace

Strings v1_problems(const Json& document) { return V1Validator(document).take(); }

}  // namespace proctor::atif
