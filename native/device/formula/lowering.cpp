#include "lowering.hpp"

#include <algorithm>
#include <bit>

#include "../../engine/status.hpp"
#include "../../engine/wide_integers.hpp"

namespace safe_sycl::device {
namespace {

constexpr Range conditions{0, 1};

std::size_t place(std::int64_t instruction) { return static_cast<std::size_t>(instruction); }

std::uint32_t element_shape(Type type) {
  const bool is_signed = !is_float(type) && Range::of(type).least < 0;
  return static_cast<std::uint32_t>(bytes_of(type)) | (is_signed ? has_sign : 0U);
}

Function load_of(Type type) {
  const bool is_signed = (element_shape(type) & has_sign) != 0;
  using enum Function;
  constexpr std::array<std::array<Function, 2>, 5> by_size{{{load_u8, load_i8},
                                                            {load_u16, load_i16},
                                                            {load_u32, load_i32},
                                                            {load_u64, load_i64},
                                                            {load_128, load_128}}};
  return by_size.at(static_cast<std::size_t>(std::countr_zero(bytes_of(type))))
      .at(is_signed ? 1 : 0);
}

// A float counts as its bits.
raw::i256 number_in(Type type, raw::u128 bits) {
  return with_type(type, [&]<class T>(T /*type*/) {
    return resized<raw::i256>(static_cast<integer_t<bits_of<T>, raw_signed<T>>>(bits));
  });
}

Range either_range(const Operand& x, const Operand& y) {
  return {std::min(x.range.least, y.range.least), std::max(x.range.most, y.range.most)};
}

}  // namespace

Lowering::Lowering(const Workspace& space, const Piece& piece,
                   std::span<const Beforehand> beforehand)
    : program_(space.program()),
      piece_(piece),
      first_row_(static_cast<std::uint64_t>(space.execution().record.first_row) + piece.first),
      beforehand_(beforehand),
      nullable_(program_.nullable()),
      values_(nullable_.size()),
      is_applied_(nullable_.size()) {}

Operand Lowering::add(Function function, std::initializer_list<Operand> operands,
                      std::uint32_t shape, std::initializer_list<std::uint64_t> words) {
  ListedStep listed{
      {.shape = shape, .function = function}, words.size(), {no_step, no_step, no_step}};
  std::ranges::copy(words, listed.step.words.begin());
  std::ranges::transform(operands, listed.operands.begin(), &Operand::id);
  steps_.push_back(listed);
  return {steps_.size() - 1, operands.size() != 0 ? operands.begin()->range : Range{},
          std::ranges::any_of(operands, &Operand::can_fail)};
}

Operand Lowering::known(std::int64_t instruction) const {
  return instruction != none ? values_[place(instruction)] : Operand{};
}

// A program may be too deep for recursion.
Operand Lowering::value(std::int64_t instruction) {
  for (std::vector wanted{instruction}; !wanted.empty();) {
    const std::int64_t at = wanted.back();
    const Instruction& own = program_[at];
    // Only the host reports what an ensure lists.
    const std::array operands{own.a, own.b, own.op != Op::ensure ? own.c : none};
    const auto* const missing = std::ranges::find_if(
        operands, [&](std::int64_t x) { return x != none && known(x).id == no_step; });
    if (missing != operands.end() && !is_computed_beforehand(program_, own)) {
      wanted.push_back(*missing);
      continue;
    }
    if (known(at).id == no_step) values_[place(at)] = lower(at);
    wanted.pop_back();
  }
  return known(instruction);
}

Operand Lowering::lower(std::int64_t at) {
  const Instruction& instruction = program_[at];
  if (is_computed_beforehand(program_, instruction)) return read_back(at);
  const Operand a = known(instruction.a);
  const Operand b = known(instruction.b);
  const Operand c = known(instruction.c);
  switch (instruction.op) {
    case Op::load:
    case Op::load_masked:
    case Op::load_bits:
      return loaded(instruction);
    case Op::load_wide:
      return fitted(failing(loaded(instruction), Range::of(Type::i128)),
                    Range::of_digits(instruction.digits));
    case Op::constant:
      return constant(instruction.type, constant_bits(instruction));
    case Op::null:
      return add(Function::constant, {}, 1);
    case Op::row_index:
      return ranging(add(Function::row_index, {}, 0, {first_row_}), Range::of(Type::i64));
    case Op::lookup:
    case Op::is_in:
      return from_table(instruction);
    case Op::find:
    case Op::search:
      return probed(instruction);
    case Op::apply:
      return applied(instruction);
    case Op::decimal:
      return aligned(instruction);
    case Op::scale:
      return scaled(instruction);
    case Op::both:
      return ranging(add(Function::both, {a, b}), conditions);
    case Op::either:
      return ranging(add(Function::either, {a, b}), conditions);
    case Op::choose:
      return ranging(add(Function::choose, {b, c, a}), either_range(b, c));
    case Op::coalesce:
      return ranging(add(Function::coalesce, {a, b}), either_range(a, b));
    case Op::is_null:
      return ranging(add(Function::is_null, {a}), conditions);
    case Op::or_null:
      return {add(Function::or_null, {a}).id, a.range, false};
    case Op::ensure:
      return failing(add(Function::ensure, {a, b}), a.range);
    case Op::pair:
      return ranging(add(Function::is_null, {add(Function::inherit, {a, b})}), conditions);
    case Op::decimal_to_float:
    case Op::float_to_decimal:
    case Op::cumsum:
    case Op::previous:
    case Op::filter:
    case Op::check:
    case Op::store:
    case Op::store_bits:
    case Op::key:
      SAFE_SYCL_TOTAL_CASES
      break;
  }
  throw BadProgram("a program needs operands that are values");
}

// The range says only whether it fits 64 bits, so that other literals give the same steps.
Operand Lowering::constant(Type type, raw::u128 bits) {
  const raw::i256 number = number_in(type, bits);
  const Range own = Range::of(type);
  const Range narrow{std::max(own.least, Range::of(Type::i64).least),
                     std::min(own.most, Range::of(Type::i64).most)};
  return ranging(add(Function::constant, {}, 0, {number.low.low, number.low.high}),
                 Range{number, number}.is_narrow() ? narrow : own);
}

Column Lowering::column(std::int64_t input) const {
  return input != none ? piece_.inputs[place(input)] : Column{};
}

Operand Lowering::load(Type type, Array array) {
  return ranging(add(load_of(type), {}, 0, {address_of(array)}), Range::of(type));
}

Operand Lowering::loaded(const Instruction& instruction) {
  const Column values = column(instruction.column);
  const Column validity = column(instruction.validity);
  Nulls nulls = instruction.op == Op::load_masked ? Nulls::mask : Nulls::bitmap;
  if (validity.data == nullptr) nulls = Nulls::none;
  Function function = load_of(instruction.type);
  if (instruction.op == Op::load_bits) function = Function::load_bits;
  if (instruction.op == Op::load_wide) function = Function::load_256;
  return ranging(
      add(function, {}, static_cast<std::uint32_t>(nulls),
          {address_of({values.data}), values.start, address_of({validity.data}), validity.start}),
      Range::of(instruction.type));
}

Operand Lowering::looked_up(Type type, const Operand& index, Array table, const Column& validity) {
  const std::uint64_t length = table.bytes / bytes_of(type);
  std::uint32_t shape = element_shape(type);
  if (validity.data != nullptr) shape |= has_validity;
  if (index.range.within(Range::of(Type::u32)) && length <= UINT32_MAX) shape |= has_short_indexes;
  return failing(add(Function::lookup, {index}, shape,
                     {address_of(table), length, address_of({validity.data}), validity.start}),
                 Range::of(type));
}

Operand Lowering::from_table(const Instruction& instruction) {
  const Operand a = known(instruction.a);
  const Column table = column(instruction.column);
  if (instruction.op == Op::lookup) {
    return looked_up(instruction.type, a, {table.data, table.length * bytes_of(instruction.type)},
                     column(instruction.validity));
  }
  if (table.length == 0) return add(Function::inherit, {constant(Type::u8, 0), a});
  const Type type = program_[instruction.a].type;
  Function function = Function::is_in_integers;
  if (is_float(type)) function = type == Type::f32 ? Function::is_in_f32 : Function::is_in_f64;
  return ranging(add(function, {a}, element_shape(type), {address_of({table.data}), table.length}),
                 conditions);
}

Operand Lowering::probed(const Instruction& instruction) {
  const Operand a = known(instruction.a);
  const Operand b = known(instruction.b);
  const Column table = column(instruction.column);
  const Type type = program_[instruction.a].type;
  const std::initializer_list<std::uint64_t> words{address_of({table.data}), table.length};
  const Operand found =
      instruction.op == Op::search
          ? add(Function::search, {a, b, known(instruction.c)},
                element_shape(type) | (is_float(type) ? holds_floats : 0U), words)
          : add(bytes_of(type) > word_bytes ? Function::find_128 : Function::find_64, {a, b},
                instruction.b != none ? 1 : 0, words);
  return ranging(found, Range::of(Type::u32));
}

Operand Lowering::position(const Beforehand& counted) {
  return add(Function::position, {}, 0, {address_of(counted.kept), address_of(counted.places)});
}

Operand Lowering::read_back(std::int64_t at) {
  const Instruction& instruction = program_[at];
  const Beforehand& made = beforehand_[place(at)];
  const Operand index = instruction.op == Op::previous ? position(made) : Operand{};
  const auto read = [&](Type type, Array array) {
    return index.id != no_step ? looked_up(type, index, array) : load(type, array);
  };
  Operand x = read(instruction.type, made.values);
  const auto mark = [&](Array bytes, std::uint32_t fails, std::uint32_t makes_null) {
    if (bytes.address != nullptr)
      x = failing(add(Function::mark, {x, read(Type::u8, bytes)}, fails | makes_null << 8),
                  x.range);
  };
  mark(made.status, status_failed, status_null);
  mark(made.marks, row_failed, instruction.policy == Policy::checked ? row_flagged : 0);
  const bool has_digits = instruction.op == Op::cumsum && instruction.type == Type::i128;
  return has_digits ? fitted(x, Range::of_digits(instruction.digits)) : x;
}

Operand Lowering::with_all_statuses(const Instruction& instruction) {
  Operand x = value(instruction.a);
  for (const std::int64_t other : {instruction.b, instruction.c}) {
    if (other != none) x = add(Function::inherit, {x, value(other)});
  }
  return x;
}

// False unless the condition compares an integer with a constant, and both fit an i64.
bool Lowering::keep_range(const Instruction& condition) {
  const Rule rule = rule_of(condition);
  const bool compares =
      (condition.op == Op::apply || condition.op == Op::decimal) && is_comparison(rule);
  if (!compares || rule == Rule::ne || condition.shift != 0 ||
      is_float(program_[condition.a].type) || program_[condition.b].op != Op::constant) {
    return false;
  }
  const Operand x = value(condition.a);
  const raw::i256 limit =
      number_in(program_[condition.b].type, constant_bits(program_[condition.b]));
  Range kept = Range::of(Type::i64);
  if (!x.range.is_narrow() || limit <= kept.least || limit >= kept.most) return false;
  if (rule != Rule::lt && rule != Rule::le) kept.least = rule == Rule::gt ? limit + 1 : limit;
  if (rule != Rule::gt && rule != Rule::ge) kept.most = rule == Rule::lt ? limit - 1 : limit;

  auto least = static_cast<std::int64_t>(kept.least);
  auto most = static_cast<std::int64_t>(kept.most);
  const ListedStep& last = steps_.back();
  if (last.step.function == Function::keep_range && last.operands[0] == x.id) {
    least = std::max(least, static_cast<std::int64_t>(last.step.words[0]));
    most = std::min(most, static_cast<std::int64_t>(last.step.words[1]));
    steps_.pop_back();
  }
  add(Function::keep_range, {x}, 0,
      {static_cast<std::uint64_t>(least), static_cast<std::uint64_t>(most)});
  return true;
}

// Each half of an AND is a filter of its own, so that the rows which fail the first skip the
// second. That would hide a failure of the second beside a null in the first.
void Lowering::filter(std::int64_t condition) {
  for (std::vector wanted{condition}; !wanted.empty();) {
    const std::int64_t at = wanted.back();
    const Instruction& own = program_[at];
    wanted.pop_back();
    if (!is_running(own.op) && is_applied_[place(at)]) continue;
    is_applied_[place(at)] = true;
    if (own.op == Op::both && !nullable_[place(own.a)]) {
      wanted.insert(wanted.end(), {own.b, own.a});
    } else if (!keep_range(own)) {
      add(Function::filter, {value(at)});
    }
  }
}

void Lowering::check(std::int64_t at) {
  const Instruction& instruction = program_[at];
  if (instruction.a == none || is_applied_[place(at)]) return;
  is_applied_[place(at)] = true;
  if (instruction.op == Op::filter) return filter(instruction.a);
  const Type type = program_[instruction.a].type;
  Operand x = with_all_statuses(instruction);
  // Later rows take over the failure of a running value even if no sink raises it here.
  if (is_running(instruction.op)) {
    if (x.can_fail) add(Function::check, {x});
    x = value(at);
  } else if (has_property(instruction.op, OpRow::refuses_bad_products)) {
    x = by_rule(Rule::mul, type, x, known(instruction.b));
  } else if (refuses_floats(instruction.op) && is_float(type)) {
    const bool is_f32 = type == Type::f32;
    const std::uint64_t infinity = is_f32 ? infinity_bits<float> : infinity_bits<double>;
    x = failing(add(Function::refuse_floats, {x}, 0,
                    {(is_f32 ? sign_mask<float> : sign_mask<double>)-1,
                     infinity - (has_property(instruction.op, OpRow::refuses_nan) ? 0 : 1)}),
                x.range);
  }
  if (x.can_fail) add(Function::check, {x});
}

void Lowering::check_until(std::int64_t end) {
  for (std::int64_t at = 0; at < end; ++at) {
    if (has_property(program_[at].op, OpRow::sink | OpRow::sequential)) check(at);
  }
}

}  // namespace safe_sycl::device
