#include "groups.hpp"

#include <algorithm>
#include <bit>
#include <utility>

namespace safe_sycl::device {
namespace {

// So many rows are added by a launch of their own, whose groups tell how much room the rest need.
constexpr std::uint64_t first_rows = 1 << 14;

bool is_extreme(const host::Tally& tally) {
  return tally.partial == Partial::min || tally.partial == Partial::max;
}

bool is_end(const host::Tally& tally) {
  return tally.partial == Partial::first || tally.partial == Partial::last;
}

// What turns a value into a key that is larger for a better one, when XORed with it.
std::uint64_t flip_for(const host::Tally& tally, bool is_signed) {
  const std::uint64_t sign = is_signed ? std::uint64_t{1} << 63 : 0;
  return tally.partial == Partial::max || tally.partial == Partial::last ? sign : ~sign;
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
      case Partial::first:
      case Partial::last:
        place.length = 2;
        place.first = extreme_words_++;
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
      (is_extreme(plan_.tallies[i]) || is_end(plan_.tallies[i]) ? place.wide : place.first) =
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
    pass.add(Function::extreme, {a},
             (wide != 0 ? may_be_wide : 0U) | (has_no_sign ? is_unsigned : 0U),
             {first, flip_for(tally, !has_no_sign), wide});
  } else if (is_end(tally)) {
    pass.add(Function::extreme, {pass.add(Function::inherit, {b, a})}, 0,
             {first, flip_for(tally, true), 0});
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

void Groups::reserve(Passes& passes, std::uint64_t capacity) {
  const Array earlier = records_;
  capacity_ = std::max(capacity, capacity_);
  records_ = passes.space.replace(records_memory_, capacity_ * words_ * word_bytes);
  if (index_.size() != 0)
    passes.space.stream().copy(records_.address, earlier.address, earlier.bytes);
  if (!plan_.keys.empty())
    index_.reserve(passes.space, capacity_, std::min<std::uint64_t>(passes.piece.rows, 1 << 16));
}

// Few groups get little to spare, which leaves each more copies in local memory. Many get `factor`
// times the room, which saves launches, as long as that is a small part of the device's memory.
std::uint64_t Groups::room_for(const Passes& passes, std::uint64_t groups,
                               std::uint64_t factor) const {
  const std::uint64_t bytes =
      std::min<std::uint64_t>(passes.space.info().memory_bytes / 64, 1 << 28);
  const std::uint64_t affordable = bytes / ((words_ + layout_.words()) * word_bytes);
  const std::uint64_t least = groups + groups / 8 + 8;
  if (groups < first_rows / 4) return least;
  return std::max(least,
                  std::min({factor * groups, affordable, index_.size() + passes.piece.rows}));
}

void Groups::give_to(Call& call, const DeviceInfo& device, std::uint64_t local_groups) const {
  // This leaves room for three work-groups on a compute unit of a recent card. Copies are not worth
  // all of it, which the cache would then lack.
  const std::uint64_t room =
      std::min<std::uint64_t>(device.local_memory_bytes / 2, 64 << 10) / word_bytes;
  const std::uint64_t records =
      std::min(local_groups + 1, room / std::max<std::uint64_t>(words_, 1));
  const std::uint64_t used = records * words_;
  const std::uint64_t copies =
      used == 0
          ? 0
          : std::bit_floor(std::clamp<std::uint64_t>(room / 2 / used, 1, device.is_gpu ? 32 : 2));
  if (!plan_.keys.empty()) index_.give_to(call, allowed_);
  call.array("totals", records_).scalar("words", words_).scalar("extreme_words", extreme_words_);
  call.scalar("local_groups", std::max<std::uint64_t>(records, 1) - 1)
      .scalar("copies", copies)
      .local("table", used * copies + 1);
}

void Groups::add(Passes& passes) {
  const Execution& execution = passes.space.execution();
  const std::vector<Instruction>& code = execution.program.code();
  const bool is_first = capacity_ == 0;
  if (is_first) {
    lay_out(passes);
    const std::uint64_t most = std::min(passes.piece.rows, room_for(passes, first_rows / 4, 4));
    reserve(passes, allowed_ = plan_.keys.empty() ? 1 : most);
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

  launch(passes, pass, is_first && !plan_.keys.empty() && passes.piece.rows > first_rows);
  if (std::ranges::any_of(plan_.tallies, is_end)) note_ends(passes);
}

// No atomic can change a position and a value together, so the values follow in a pass of their
// own.
void Groups::note_ends(Passes& passes) {
  Lowering pass = passes.new_pass();
  pass.check_until(std::ssize(passes.space.program().code()));
  find_groups(passes, pass);
  for (std::size_t i = 0; i < plan_.tallies.size(); ++i) {
    const host::Tally& tally = plan_.tallies[i];
    if (!is_end(tally)) continue;
    pass.add(Function::note_end, {pass.value(tally.a), pass.value(tally.b)}, 0,
             {places_[i].first, flip_for(tally, true), places_[i].wide});
  }
  launch(passes, pass, false);
}

// A work-item stops at a key beyond those that are allowed, and the next launch takes it on from
// there.
void Groups::launch(Passes& passes, const Lowering& pass, bool begins_with_few) {
  const Array turns =
      plan_.keys.empty() ? Array{} : passes.space.filled(passes.items() * sizeof(std::uint32_t));
  for (bool takes_few = begins_with_few;; takes_few = false) {
    passes.launch(pass, [&](Call& call) {
      give_to(call.array("turns", turns), passes.space.info(), takes_few ? 0 : allowed_);
      if (takes_few) call.scalar("rows", first_rows);
    });
    const PassReport report = passes.report();
    const std::uint64_t met = index_.size() + report.new_keys;
    const bool was_full = met > allowed_;
    index_.set_size(std::min(met, allowed_));
    if (report.any_stopped == 0 && !takes_few) return;
    if (!was_full && !takes_few) continue;
    const bool seldom_repeat = takes_few && met > first_rows - first_rows / 16;
    allowed_ = room_for(passes, takes_few ? met : std::max(met, allowed_ + allowed_ / 2),
                        seldom_repeat ? 128 : 8);
    if (was_full || allowed_ > capacity_) reserve(passes, allowed_);
  }
}

}  // namespace safe_sycl::device
