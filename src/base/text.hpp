#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace proctor {

using Strings = std::vector<std::string>;

// Keeps empty parts. The views point into `text`.
std::vector<std::string_view> split(std::string_view text, char separator);
std::string join(const Strings& parts, std::string_view separator);
std::string_view trim(std::string_view text);
std::string lower_case(std::string_view text);
std::string replace_all(std::string_view text, std::string_view from, std::string_view to);
// Reads "%41" as "A", and leaves any other "%" as it is.
std::string percent_decoded(std::string_view text);
// Only when the whole text is a number.
std::optional<std::int64_t> parse_integer(std::string_view text);
// Bytes, from a whole number and its unit: "200MB", "1 GiB" or "512m".
std::optional<std::int64_t> parse_size(std::string_view text);
// "200 MB" or "1.5 GiB": in the unit that the size was most likely written in.
std::string describe_size(std::int64_t bytes);
// The line, counted from 1, that holds the byte at `offset`.
int line_at(std::string_view text, std::size_t offset);

// At most about `limit` bytes: the start and the end, with a mark where the rest was.
std::string abridge(std::string_view text, std::size_t limit);
std::string last_lines(std::string_view text, std::size_t count);
// "1 task", "2 tasks".
std::string counted(std::size_t count, std::string_view noun);
// One word for `sh`.
std::string shell_quote(std::string_view word);
// A name for one file, different for each text.
std::string file_name_for(std::string_view text);
// The remedy for an unknown word: the nearest of `known`, or else all of them.
std::string suggest(std::string_view word, const Strings& known);

}  // namespace proctor
