// Launches the kernels of kernels/totals.hpp, and hands what they made to the host's totals.
#include <algorithm>
#include <bit>
#include <mutex>

#include "../engine/totals/families.hpp"
#include "stepwise.hpp"

namespace safe_sycl::device {
namespace {

struct Found {
  std::uint64_t groups = 1;
  Array leaders{};
  Array numbers{};
  std::vector<std::span<const std::uint64_t>> keys{};  // each word of them
};

Found find_groups(Workspace& space, const Computed& computed, const host::KeyLayout& layout) {
  const std::uint64_t rows = computed.rows;
  const Array words = space.filled(layout.words() * rows * word_bytes);
  for (const host::KeyLayout::Key& key : layout.keys()) {
    Call call = space.call("pack_key");
    call.array("program", computed.program).scalar("value", key.value).scalar("rows", rows);
    call.scalar("word", key.word).scalar("shift", key.shift).scalar("null_word", key.null_word);
    call.scalar("null_shift", key.nullable ? key.null_shift : -1)
        .array("words", words)
        .launch(rows, 1);
  }
  constexpr std::uint64_t number_bytes = sizeof(std::uint32_t);
  Found found{0, space.temporary(rows * number_bytes), space.temporary(rows * number_bytes)};
  const Array keys = space.temporary(words.bytes);
  const Array groups = space.filled(number_bytes);
  Call call = space.call("find_groups");
  call.array("kept", computed.kept).array("words", words).scalar("words_in_key", layout.words());
  call.scalar("seed", host::hash_seed())
      .array("table", space.filled(std::bit_ceil(2 * rows) * number_bytes));
  call.array("leaders", found.leaders).array("numbers", found.numbers).array("keys", keys);
  call.array("groups", groups).launch(rows, 1);
  const auto count = space.download<std::uint32_t>(groups);
  space.stream().wait();
  found.groups = count[0];
  for (std::size_t word = 0; word < layout.words(); ++word) {
    found.keys.emplace_back(space.download<std::uint64_t>(
        {keys.address + word * rows * word_bytes, found.groups * word_bytes}));
  }
  return found;
}

// The words of a partial total, and for floats the lowest digits that it leaves out.
struct Shape {
  std::size_t words;
  std::size_t skipped_digits = 0;
};

Shape measure_floats(Workspace& space, const Computed& computed, std::int64_t sink) {
  const Array range = space.filled(2 * word_bytes);
  Call call = space.call("find_float_digits");
  call.array("program", computed.program).scalar("at", sink).array("kept", computed.kept);
  call.array("range", range).launch(computed.rows, 1);
  const auto found = space.download<std::uint64_t>(range);
  space.stream().wait();
  // Every value is zero or null.
  if (found[1] == 0) return {1};
  const std::size_t skipped = float_digits - found[0];
  return {found[1] - skipped, skipped};
}

Shape shape_of(Workspace& space, const Computed& computed, const host::Tally& tally) {
  const std::size_t bytes = bytes_of(tally.type);
  switch (tally.partial.value()) {
    case Partial::integer_sum:
      return {divide_up(bytes, 4)};
    case Partial::integer_dot:
      return {divide_up(2 * bytes, 4)};
    case Partial::float_total:
      return space.program().has(Op::key) ? measure_floats(space, computed, tally.sink)
                                          : Shape{float_digits};
    case Partial::rows:
    case Partial::count:
      return {1};
    case Partial::min:
    case Partial::max:
      break;
  }
  return {divide_up(bytes, word_bytes)};
}

}  // namespace

std::uint64_t float_total_bytes(const Program& program) {
  // The digits from the least subnormal to the greatest finite value of each type.
  constexpr std::uint64_t f32_digits = 9;
  constexpr std::uint64_t f64_digits = 66;
  std::uint64_t digits = 0;
  for (const Instruction& instruction : program.code()) {
    if (is_total(instruction.op) && partial_of(program, instruction) == Partial::float_total)
      digits += program[instruction.a].type == Type::f32 ? f32_digits : f64_digits;
  }
  return program.has(Op::key) ? digits * word_bytes : 0;
}

void add_to_totals(Workspace& space, const Computed& computed, host::Carry& carry) {
  const std::lock_guard lock(carry.in_use);
  host::Totals& totals = carry.open_totals();
  const host::KeyLayout* const layout = totals.layout();
  const Found found = layout != nullptr ? find_groups(space, computed, *layout) : Found{};
  if (found.groups == 0) return;
  const std::uint64_t copies = std::clamp<std::uint64_t>(
      std::min<std::uint64_t>(computed.rows / 1024, 1024) / found.groups, 1, 256);
  const std::uint64_t width = found.groups * copies;

  std::vector<PartialTotals> partials;
  for (const host::Tally& tally : totals.tallies()) {
    const auto [words, skipped_digits] = shape_of(space, computed, tally);
    const Partial kind = tally.partial.value();
    const Array made = space.filled(words * width * word_bytes);
    Call call = space.call("add_to_totals");
    call.array("program", computed.program).scalar("at", tally.sink).scalar("kind", kind);
    call.scalar("words", words).scalar("skipped_digits", skipped_digits);
    call.array("kept", computed.kept)
        .array("leaders", found.leaders)
        .array("numbers", found.numbers);
    call.scalar("copies", copies).scalar("width", width).array("totals", made);
    call.scalar("second_pass", 0).launch(computed.rows, 1);
    if ((kind == Partial::min || kind == Partial::max) && words > 1)
      call.scalar("second_pass", 1).launch(computed.rows, 1);
    partials.push_back(
        {space.download<std::uint64_t>(made).data(), words, width, false, skipped_digits});
  }
  space.stream().wait();
  totals.absorb(width, partials, [&](std::uint64_t entry, std::uint64_t* key, std::size_t stride) {
    for (std::size_t word = 0; word < found.keys.size(); ++word)
      key[word * stride] = found.keys[word][entry / copies];
    return true;
  });
}

}  // namespace safe_sycl::device
