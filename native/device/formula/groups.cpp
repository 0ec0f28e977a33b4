#include "groups.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace safe_sycl::device {
namespace {

bool is_extreme(const host::Tally& tally) {
  return tally.partial == Partial::min || tally.partial == Partial::max;
}

// A total needs this many words for terms of so many bits, with room for 2^63 of them.
std::uint64_t words_for(std::int64_t bits) {
  return divide_up(static_cast<std::uint64_t>(bits), 64) + 1;
}

// A null gives zero bits.
Operand part_of(Lowering& pass, const Operand& value, KeyPart part, std::size_t bits, int shift = 0,
                const Operand& rest = {}) {
  const std::array<std::uint8_t, 4> shape{static_cast<std::uint8_t>(part),
                                          static_cast<std::uint8_t>(bits),
                                          static_cast<std::uint8_t>(shift), rest.id != no_step};
  return pass.add(Function::key_part, {value, rest}, std::bit_cast<std::uint32_t>(shape));
}

}  // namespace

Groups::Groups(const Program& program, const OpenDevice& device)
    : memory_(device.memory),
      plan_(program),
      layout_(program, plan_.keys),
      index_(layout_.words()) {}

// The room that a tally takes follows from the types, so it is the same for every piece.
void Groups::lay_out(const Passes& passes) {
  Lowering types = passes.new_pass();
  for (const host::Tally& tally : plan_.tallies) {
    Place& place = places_.emplace_back();
    const auto bits = static_cast<std::int64_t>(8 * bytes_of(tally.type));
    const bool is_narrow = tally.a == none || bits <= 64 || types.value(tally.a).range.is_narrow();
    const bool is_f32 = tally.type == Type::f32;
    switch (tally.partial.value()) {
      case Partial::rows:
      case Partial::count:
        place.length = 1;
        break;
      case Partial::integer_sum:
        place.length = words_for(is_narrow ? 64 : bits);
        break;
      case Partial::integer_dot:
        place.length = words_for(2 * bits + 1);
        break;
      case Partial::float_total:
        // Below the least float, or the least product of two. A product that overflows has failed.
        place.lowest_exponent = (is_f32 ? -160 : -1088) * (tally.b != none ? 2 : 1);
        place.length = words_for((is_f32 ? 128 : 1024) - place.lowest_exponent);
        break;
      case Partial::min:
      case Partial::max:
        // Its length counts only the words for wide values, which lie among those of the sums.
        place.length = is_narrow ? 0 : 3;
        place.first = extreme_words_++;
    }
  }
  words_ = extreme_words_;
  for (std::size_t i = 0; i < places_.size(); ++i) {
    Place& place = places_[i];
    if (place.length != 0)
      (is_extreme(plan_.tallies[i]) ? place.wide : place.first) =
          std::exchange(words_, words_ + place.length);
  }
}

void Groups::find_groups(Passes& passes, Lowering& pass) const {
  const std::size_t count = layout_.words();
  std::vector<Operand> words(count);
  for (const host::PlannedResult& result : plan_.results) {
    if (passes.space.program()[result.sink].op != Op::key) continue;
    pass.check(result.sink);
    const host::KeyLayout::Key& key = layout_.keys()[result.place];
    const auto put = [&](KeyPart part, std::size_t bits, std::size_t word, int shift) {
      words[word] = part_of(pass, pass.value(key.value), part, bits, shift, words[word]);
    };
    const std::size_t bits = 8 * bytes_of(key.type);
    if (bits > 64) put(KeyPart::high_word, 64, key.word, 0);
    put(KeyPart::low_bits, std::min<std::size_t>(bits, 64), key.word + bits / 128, key.shift);
    if (key.nullable) put(KeyPart::null_bit, 1, key.null_word, key.null_shift);
  }
  if (count == 0) pass.add(Function::group_0, {});
  if (count == 1) pass.add(Function::group_1, {words[0]});
  if (count == 2) pass.add(Function::group_2, {words[0], words[1]});
  if (count <= 2) return;
  const std::uint64_t room = address_of(
      passes.space.temporary(count * passes.rows_in_chunk() * passes.items() * word_bytes));
  for (std::uint32_t w = 0; w < count; ++w) pass.add(Function::key_word, {words[w]}, w, {room});
  pass.add(Function::group_wide, {}, static_cast<std::uint32_t>(count), {room});
}

void Groups::add_to(Lowering& pass, std::size_t which) {
  const host::Tally& tally = plan_.tallies[which];
  const auto [first, length, lowest_exponent, wide] = places_[which];
  const auto lowest = static_cast<std::uint64_t>(lowest_exponent);
  const auto type = static_cast<std::uint32_t>(tally.type);
  pass.check(tally.sink);
  Operand a = tally.a != none ? pass.value(tally.a) : Operand{};
  const Operand b = tally.b != none ? pass.value(tally.b) : Operand{};
  if (tally.partial == Partial::rows) {
    pass.add(Function::count, {}, 0, {first});
  } else if (tally.partial == Partial::count) {
    pass.add(Function::count_present, {tally.b != none ? pass.add(Function::inherit, {a, b}) : a},
             0, {first});
  } else if (is_extreme(tally)) {
    if (is_float(tally.type)) a = pass.add(Function::ordered_float, {a}, type);
    const bool has_no_sign = !is_float(tally.type) && Range::of(tally.type).least == 0;
    const std::uint64_t sign = has_no_sign ? 0 : std::uint64_t{1} << 63;
    pass.add(Function::extreme, {a},
             (wide != 0 ? may_be_wide : 0U) | (has_no_sign ? is_unsigned : 0U),
             {first, tally.partial == Partial::max ? sign : ~sign, wide});
  } else if (tally.b != none) {
    pass.add(Function::sum_products, {a, b}, type, {first, lowest});
  } else if (!a.range.within(Range::of(Type::i128))) {
    // A term has a sign, so a u128 is added as two halves.
    pass.add(Function::sum_128, {part_of(pass, a, KeyPart::low_bits, 64)}, 0, {first});
    pass.add(Function::sum_128, {part_of(pass, a, KeyPart::high_word, 64)}, 0, {first + 1});
  } else if (is_float(tally.type)) {
    pass.add(Function::sum_floats, {a}, type, {first, lowest});
  } else {
    pass.add(a.range.is_narrow() ? Function::sum_64 : Function::sum_128, {a}, 0, {first});
  }
}

// The first launch has room for few groups, which leaves each many copies in local memory. If it
// meets more, it stops at once, having seen enough keys to tell how many there are or that they are
// many.
void Groups::reserve(Passes& passes, std::uint64_t keys_met) {
  constexpr std::uint64_t few = 16;
  constexpr std::uint64_t many = 4096;
  // So much that it is no longer worth taking to save a launch.
  const std::uint64_t much =
      std::min<std::uint64_t>(passes.space.info().memory_bytes / 64, 1 << 28);
  const std::uint64_t rows = passes.piece.rows;
  std::uint64_t capacity = std::max({few, keys_met + keys_met / 8, capacity_ + capacity_ / 2});
  if (keys_met >= many || rows <= 4 * many) {
    const std::uint64_t affordable = much / ((words_ + layout_.words()) * word_bytes);
    capacity = std::max(capacity,
                        std::min({8 * std::max(keys_met, many), affordable, index_.size() + rows}));
  }
  if (plan_.keys.empty()) capacity = 1;
  const Array earlier = records_;
  records_ = passes.space.replace(records_memory_, capacity * words_ * word_bytes);
  if (index_.size() != 0)
    passes.space.stream().copy(records_.address, earlier.address, earlier.bytes);
  if (!plan_.keys.empty())
    index_.reserve(passes.space, capacity, std::min<std::uint64_t>(rows, 1 << 16));
  capacity_ = capacity;
}

void Groups::give_to(Call& call, const DeviceInfo& device) const {
  // Three work-groups share a compute unit of a recent card. Copies are not worth all of that room,
  // which the cache would then lack.
  const std::uint64_t room =
      std::min<std::uint64_t>(device.local_memory_bytes / 2, 64 << 10) / word_bytes;
  const std::uint64_t records = std::min(capacity_ + 1, room / std::max<std::uint64_t>(words_, 1));
  const std::uint64_t used = records * words_;
  const std::uint64_t copies =
      used == 0
          ? 0
          : std::bit_floor(std::clamp<std::uint64_t>(room / 2 / used, 1, device.is_gpu ? 32 : 2));
  if (!plan_.keys.empty()) index_.give_to(call);
  call.array("totals", records_).scalar("words", words_).scalar("extreme_words", extreme_words_);
  call.scalar("local_groups", std::max<std::uint64_t>(records, 1) - 1)
      .scalar("copies", copies)
      .local("table", used * copies + 1);
}

void Groups::add(Passes& passes) {
  const Execution& execution = passes.space.execution();
  const std::vector<Instruction>& code = execution.program.code();
  if (capacity_ == 0) {
    lay_out(passes);
    reserve(passes, 0);
  }
  // A row that is left out for its failure must reach no total. Otherwise a failure ends the call,
  // so a value can be checked when it is added, while the interpreter still holds it.
  std::int64_t end = std::ssize(code);
  const auto must_come_first = [](Op op) { return op == Op::filter || is_running(op); };
  while (execution.record.skip_failures == 0 && end > 0 &&
         !must_come_first(execution.program[end - 1].op))
    --end;
  Lowering pass = passes.new_pass();
  pass.check_until(end);
  find_groups(passes, pass);
  for (std::size_t i = 0; i < plan_.tallies.size(); ++i) add_to(pass, i);
  pass.check_until(std::ssize(code));

  const Array turns =
      plan_.keys.empty() ? Array{} : passes.space.filled(passes.items() * sizeof(std::uint32_t));
  for (;;) {
    passes.launch(pass,
                  [&](Call& call) { give_to(call.array("turns", turns), passes.space.info()); });
    const PassReport report = passes.report();
    const std::uint64_t keys_met = index_.size() + report.new_keys;
    index_.count(report.new_keys);
    if (report.any_stopped == 0) return;
    if (keys_met > capacity_) reserve(passes, keys_met);
  }
}

}  // namespace safe_sycl::device
