#include "sieve.hpp"

#include <algorithm>
#include <array>
#include <bit>
#include <cstring>
#include <utility>

#include "../system/bitmaps.hpp"

namespace safe_sycl::host {
namespace {

// Picking a value out of a column takes about as long as testing three that lie together.
constexpr std::size_t cost_of_picking = 3;
// Stages share no values, so a limit on their number bounds the work that they can repeat.
constexpr std::size_t most_stages = 4;

// One past the last filter that no other sink but a check comes before, nor any running value.
std::size_t end_of_filters(const Program& program) {
  std::size_t end = 0;
  for (std::size_t i = 0; i < program.code().size(); ++i) {
    const Op op = program.code()[i].op;
    if (op == Op::filter) {
      end = i + 1;
    } else if (is_running(op) || (is_sink(op) && op != Op::check)) {
      break;
    }
  }
  return end;
}

// The nodes that `wanted` need and that are not yet `computed`, in order. It marks them so.
std::vector<Node*> needed_by(std::vector<Node*> wanted, Tile& tile, std::vector<bool>& computed) {
  std::vector<Node*> needed;
  while (!wanted.empty()) {
    Node* const node = wanted.back();
    wanted.pop_back();
    if (node == nullptr || node->constant) continue;
    const auto position = static_cast<std::size_t>(node - tile.nodes.data());
    if (computed[position]) continue;
    computed[position] = true;
    needed.push_back(node);
    wanted.insert(wanted.end(), {node->a, node->b, node->c});
  }
  std::ranges::sort(needed);
  return needed;
}

using EightPicks = std::array<Pick, 8>;

// For each byte, the positions of its set bits.
constexpr auto set_bits = [] {
  std::array<EightPicks, 256> table{};
  for (std::size_t byte = 0; byte < table.size(); ++byte) {
    for (Pick bit = 0, found = 0; bit < 8; ++bit) {
      if ((byte >> bit & 1) != 0) table.at(byte).at(found++) = bit;
    }
  }
  return table;
}();

// Lists the rows whose flag is 1, numbered from `first`. `picks` needs room for all the rows.
void list_flagged(const std::uint8_t* flags, std::size_t rows, std::size_t first, Pick* picks) {
  using Eight [[gnu::vector_size(sizeof(EightPicks))]] = Pick;
  Eight start = Eight{} + static_cast<Pick>(first);
  std::size_t i = 0;
  for (; i + 8 <= rows; i += 8, start += 8) {
    const std::uint8_t bits = eight_flags(flags + i);
    const Eight found = std::bit_cast<Eight>(set_bits[bits]) + start;
    std::memcpy(picks, &found, sizeof found);
    picks += std::popcount(bits);
  }
  for (; i < rows; picks += flags[i++]) *picks = static_cast<Pick>(first + i);
}

}  // namespace

bool Sieve::serves(const Program& program) {
  // The policy `overflowing` writes a bit for every row.
  return end_of_filters(program) != 0 &&
         std::ranges::none_of(program.code(), [](const Instruction& instruction) {
           return instruction.policy == Policy::overflowing;
         });
}

Sieve::Sieve(const Program& program, Tile& tile) : tile_(tile), picks_(block_rows) {
  const std::size_t end = end_of_filters(program);
  const std::vector<bool> nullable = program.nullable();
  std::vector<bool> computed(tile.nodes.size());
  std::vector<bool> was_split(tile.nodes.size());
  std::vector<Node*> later;
  for (std::size_t i = 0; i < tile.nodes.size(); ++i) {
    Node& node = tile.nodes[i];
    const Op op = node.instruction->op;
    if (i >= end && (is_sink(op) || is_running(op))) later.push_back(&node);
    if (i >= end || !is_sink(op)) continue;
    // A filter of `a AND b` is two filters, unless `a` can be null: `b` could still fail there. A
    // part that was split before has been tested already.
    for (std::vector<Node*> parts{node.a}; !parts.empty();) {
      Node& part = *parts.back();
      parts.pop_back();
      const auto position = static_cast<std::size_t>(&part - tile.nodes.data());
      if (was_split[position]) continue;
      if (op == Op::filter && part.instruction->op == Op::both &&
          !nullable[static_cast<std::size_t>(part.instruction->a)]) {
        was_split[position] = true;
        parts.insert(parts.end(), {part.b, part.a});
      } else {
        add_test(part, op == Op::filter, computed);
      }
    }
  }
  computed.assign(computed.size(), false);
  rest_ = needed_by(std::move(later), tile, computed);
}

// `computed` marks the nodes of the last stage.
void Sieve::add_test(Node& value, bool filters, std::vector<bool>& computed) {
  std::vector<Node*> nodes = needed_by({&value}, tile_, computed);
  const auto loads = [](const Node* node) { return is_load(node->instruction->op); };
  const bool can_end =
      !stages_.empty() && stages_.back().back().filters && stages_.size() < most_stages;
  if (stages_.empty() || (can_end && std::ranges::any_of(nodes, loads))) {
    stages_.emplace_back();
    computed.assign(computed.size(), false);
    nodes = needed_by({&value}, tile_, computed);
  }
  stages_.back().push_back({std::move(nodes), &value, filters});
}

// False if a row fails.
bool Sieve::run(const Stage& stage) {
  for (const auto& [nodes, value, filters] : stage) {
    if (tile_.kept_rows == 0) break;
    for (Node* node : nodes) node->run(*node, tile_);
    tile_.raise(*value, value->value.status);
    if (filters) tile_.keep(tile_.values<std::uint8_t>(*value), value->value.status);
  }
  return tile_.raised.empty();
}

void Sieve::note_kept(std::size_t first_row) {
  if (tile_.kept_rows == 0) return;
  if (tile_.kept == nullptr) std::fill_n(tile_.kept_buffer, tile_.rows, 1);
  vectorised<list_flagged>(tile_.kept_buffer, tile_.rows, first_row, &picks_[picked_]);
  picked_ += tile_.kept_rows;
}

// Runs a stage on the rows that are picked so far, and keeps those that pass it.
bool Sieve::narrow_down(const Stage& stage, Place first) {
  Pick* const picks = picks_.data();
  std::size_t kept = 0;
  for (std::size_t done = 0; done < picked_; done += tile_.rows) {
    tile_.start(first, std::min(tile_.capacity, picked_ - done), picks + done);
    if (!run(stage)) return false;
    const std::uint8_t* const flags = tile_.kept;
    for (std::size_t i = 0, rows = tile_.rows; i < rows; ++i) {
      picks[kept] = picks[done + i];
      kept += flags != nullptr ? flags[i] : 1;
    }
  }
  picked_ = kept;
  return true;
}

std::optional<Picks> Sieve::sift(Place first, std::size_t rows, double most_share) {
  picked_ = 0;
  // The stages run on whole tiles until few rows are left. The first tile shows how many that
  // takes.
  std::size_t whole = stages_.size();
  for (std::size_t done = 0; done < rows; done += tile_.rows) {
    tile_.start(first + done, std::min(tile_.capacity, rows - done));
    for (std::size_t i = 0; i < whole; ++i) {
      if (!run(stages_[i])) return std::nullopt;
      if (done == 0 && cost_of_picking * tile_.kept_rows <= tile_.rows) whole = i + 1;
    }
    if (done == 0 &&
        static_cast<double>(tile_.kept_rows) > most_share * static_cast<double>(tile_.rows)) {
      return std::nullopt;
    }
    note_kept(done);
  }
  for (const Stage& stage : std::span(stages_).subspan(whole)) {
    if (!narrow_down(stage, first)) return std::nullopt;
  }
  return Picks(picks_).first(picked_);
}

}  // namespace safe_sycl::host
