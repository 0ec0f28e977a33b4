// Launches the kernels of kernels/formula/finish.hpp, and brings the results to the host.
#include <algorithm>
#include <cstring>
#include <utility>

#include "../../engine/totals/families.hpp"
#include "../keys/sort.hpp"
#include "groups.hpp"

namespace safe_sycl::device {
namespace {

const char* finishing_kernel(const Program& program, const Instruction& total) {
  switch (partial_of(program, total).value()) {
    case Partial::rows:
    case Partial::count:
      return "finish_count";
    case Partial::integer_sum:
      return total.op == Op::sum ? "finish_integer_sum" : "finish_integer_total";
    case Partial::integer_dot:
      return "finish_integer_dot";
    case Partial::float_total:
      return "finish_float_total";
    case Partial::first:
    case Partial::last:
      return "finish_end";
    case Partial::min:
    case Partial::max:
      break;
  }
  return "finish_extreme";
}

// `all` holds the values and then the states of each column in turn.
void download_columns(Workspace& space, Array all, std::span<const Array> parts, Outcome& outcome) {
  // One download and a copy on the host is quicker than many, unless they are large.
  const bool at_once = all.bytes <= 1 << 16;
  const std::span<const std::byte> whole = space.download<std::byte>(at_once ? all : Array{});
  if (at_once) space.stream().wait();
  const auto bring = [&](void* to, Array from) {
    if (!at_once) return space.stream().download(to, from.address, from.bytes);
    if (from.bytes != 0) std::memcpy(to, whole.data() + (from.address - all.address), from.bytes);
  };
  // All the memory is taken first, so that no download is under way if there is too little.
  for (std::size_t i = 0; i < parts.size(); i += 2)
    outcome.totals.push_back(
        {host::Pages(parts[i].bytes), std::vector<std::uint8_t>(outcome.rows)});
  for (std::size_t i = 0; i < outcome.totals.size(); ++i) {
    bring(outcome.totals[i].values.data(), parts[2 * i]);
    bring(outcome.totals[i].states.data(), parts[2 * i + 1]);
  }
  space.stream().wait();
}

}  // namespace

std::vector<std::string> Groups::kernels(const Program& program) {
  std::vector<std::string> names;
  if (program.has(Op::key)) names = {"enter_keys", "order_key", "merge_runs", "finish_key"};
  for (const Instruction& instruction : program.code()) {
    if (is_total(instruction.op)) names.emplace_back(finishing_kernel(program, instruction));
  }
  return names;
}

Call Groups::key_call(Workspace& space, const char* kernel, std::size_t key) const {
  const host::KeyLayout::Key& place = layout_.keys()[key];
  Call call = space.call(kernel);
  call.scalar("type", place.type).scalar("word", place.word).scalar("shift", place.shift);
  call.scalar("null_word", place.null_word).scalar("words", layout_.words());
  call.scalar("null_shift", place.nullable ? place.null_shift : -1);
  return call;
}

Array Groups::ordered_keys(Workspace& space, const Piece& tables) const {
  const Array ordered = space.filled(index_.keys().bytes);
  for (const host::PlannedResult& result : plan_.results) {
    const Instruction& instruction = space.program()[result.sink];
    if (instruction.op != Op::key) continue;
    Call call = key_call(space, "order_key", result.place);
    call.array("keys", index_.keys()).scalar("seed", KeyIndex::seed()).array("ordered", ordered);
    call.array("ranks", space.input(tables, instruction.column)).launch(index_.size(), 1);
  }
  return ordered;
}

Call Groups::total_call(Workspace& space, const host::PlannedResult& result) const {
  const Instruction& instruction = space.program()[result.sink];
  const Place& place = places_[result.place];
  Call call = space.call(finishing_kernel(space.program(), instruction));
  call.array("totals", records_).scalar("words", words_).scalar("first", place.first);
  call.scalar("length", place.length)
      .scalar("lowest", place.lowest_exponent)
      .scalar("wide", place.wide);
  call.scalar("count",
              result.counts ? static_cast<std::int64_t>(places_[*result.counts].first) : -1);
  call.scalar("op", instruction.op).scalar("type", instruction.type);
  call.scalar("mode", instruction.rounding).scalar("shift", instruction.shift);
  call.scalar("digits", instruction.digits);
  return call;
}

void Groups::finish(Workspace& space, const Piece& tables, Outcome& outcome) const {
  const Program& program = space.program();
  const std::uint64_t groups = outcome.rows = plan_.keys.empty() ? 1 : index_.size();
  Array ordered;
  Array order;
  if (index_.size() != 0) {
    ordered = ordered_keys(space, tables);
    order = sorted_positions(space, ordered, layout_.words());
  }

  constexpr std::uint64_t alignment = 16;
  std::uint64_t bytes = 0;
  std::vector<Array> parts;
  for (const host::PlannedResult& result : plan_.results) {
    for (const std::uint64_t each : {result_bytes(program[result.sink]), std::size_t{1}}) {
      parts.push_back({nullptr, groups * each});
      bytes += round_up(groups * each, alignment);
    }
  }
  const Array all = space.temporary(bytes);
  std::byte* next = all.address;
  for (Array& part : parts)
    part.address = std::exchange(next, next + round_up(part.bytes, alignment));

  for (std::size_t i = 0; i < plan_.results.size() && groups != 0; ++i) {
    const host::PlannedResult& result = plan_.results[i];
    const bool is_key = program[result.sink].op == Op::key;
    Call call = is_key ? key_call(space, "finish_key", result.place) : total_call(space, result);
    if (is_key) call.array("ordered", ordered);
    call.array("order", order).array("values", parts[2 * i]).array("states", parts[2 * i + 1]);
    call.launch(groups, 1);
  }
  download_columns(space, all, parts, outcome);
}

}  // namespace safe_sycl::device
