#pragma once

#include <cstdint>

#include "arena/protocol/v1/game.pb.h"

namespace pb = arena::protocol::v1;

// Returns an index into view.legal(). For random choices that repeat from run to run, use `seed`.
int choose(const pb::View& view, std::uint64_t seed);
