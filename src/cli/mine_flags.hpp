#pragma once

#include "mine/miner.hpp"

namespace CLI {  // NOLINT(readability-identifier-naming): the library's name.
class App;
}

namespace proctor::cli {

void add_mine_flags(CLI::App& app, MineRequest& request);

}  // namespace proctor::cli
