#include "syntax/paths.hpp"

namespace proctor {

std::string folder_of(std::string_view path) {
  return std::string(path.substr(0, path.contains('/') ? path.rfind('/') : 0));
}

std::string_view file_name_of(std::string_view path) { return path.substr(path.rfind('/') + 1); }

std::string_view stem_of(std::string_view path) {
  const auto name = file_name_of(path);
  return name.substr(0, name.find('.'));
}

std::string joined_path(std::string_view folder, std::string_view path) {
  Strings parts;
  for (const auto half : {folder, path}) {
    for (const auto part : split(half, '/')) {
      if (part == ".." && !parts.empty() && parts.back() != "..")
        parts.pop_back();
      else if (!part.empty() && part != ".")
        parts.emplace_back(part);
    }
  }
  return join(parts, "/");
}

}  // namespace proctor
