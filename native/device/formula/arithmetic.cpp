// The steps for rules and decimals. Every value is held as 128 bits, so a narrow integer is
// computed as a wider one and then fitted to its own range, and widening one takes no step at all.
#include <algorithm>
#include <string_view>

#include "../../engine/decimal.hpp"
#include "lowering.hpp"

namespace safe_sycl::device {
namespace {

// The most places whose power of ten fits an i64.
constexpr std::int64_t i64_places = 18;

static_assert(engine::rounding_count <= no_rounding, "a shape has three bits for its rounding");

std::optional<Function> step_of(Rule rule, Type type) {
#define SAFE_SYCL_MATCH(name, at, ...) \
  if (rule == Rule::name && type == Type::at) return Function::name##_##at;
  SAFE_SYCL_RULE_STEPS(SAFE_SYCL_MATCH)
#undef SAFE_SYCL_MATCH
  return std::nullopt;
}

bool converts_integers(const Instruction& instruction, Type from) {
  const std::string_view name = signature_of(rule_of(instruction), from).name;
  return name.starts_with("convert_to_") && !is_float(from) && !is_float(instruction.type);
}

// The narrowest type that holds every value of `type`, and has a step that fails just as the rule
// does once its result has been fitted.
std::optional<Type> step_type(Rule rule, Type type) {
  if (step_of(rule, type)) return type;
  // The least value modulo -1 fails at its own type alone.
  if (is_float(type) || (rule == Rule::mod && Range::of(type).least < 0)) return std::nullopt;
  for (const Type wider : {Type::i64, Type::u64, Type::i128}) {
    const bool has_step = step_of(rule, wider) || (rule == Rule::mul && wider == Type::i128);
    if (has_step && Range::of(type).within(Range::of(wider))) return wider;
  }
  return std::nullopt;
}

Range clamped(const Range& range, const Range& limits) {
  return {std::max(range.least, limits.least), std::min(range.most, limits.most)};
}

// The result of an i128 operation that would lie in `exact` if nothing could overflow.
Operand as_i128(const Operand& x, const Range& exact) {
  const Range limits = Range::of(Type::i128);
  return exact.within(limits) ? ranging(x, exact) : failing(x, clamped(exact, limits));
}

}  // namespace

Range Range::of(Type type) {
  return with_type(type, []<class T>(T /*type*/) {
    using Bits = integer_t<bits_of<T>, raw_signed<T>>;
    return Range{resized<raw::i256>(min_of<Bits>), resized<raw::i256>(max_of<Bits>)};
  });
}

Range Range::of_digits(std::int64_t digits) {
  if (digits == none) return of(Type::i128);
  const raw::i256 most = power_of_ten<raw::i256>(digits) - 1;
  return {-most, most};
}

bool is_computed_beforehand(const Program& program, const Instruction& instruction) {
  const Op op = instruction.op;
  if (op != Op::apply)
    return is_running(op) || op == Op::decimal_to_float || op == Op::float_to_decimal;
  if (instruction.policy != Policy::throwing || instruction.low != none) return true;
  const Type type = program[instruction.a].type;
  return !converts_integers(instruction, type) && !step_type(rule_of(instruction), type);
}

Operand Lowering::fitted(const Operand& x, const Range& range) {
  if (x.range.within(range)) return x;
  const Range common = clamped(x.range, range);
  const raw::u128 least = common.least.low;
  const raw::u128 span = common.most.low - least;
  return failing(add(Function::fit, {x}, 0, {least.low, least.high, span.low, span.high}), common);
}

Operand Lowering::product(const Operand& a, const Operand& b) {
  const auto size = [](const Range& x) { return std::max(-x.least, x.most); };
  const raw::i256 most = size(a.range) * size(b.range);
  const bool is_narrow = a.range.is_narrow() && b.range.is_narrow();
  return as_i128(add(is_narrow ? Function::product_of_64 : Function::product, {a, b}),
                 {-most, most});
}

// `b` is empty for a rule of one operand.
Operand Lowering::by_rule(Rule rule, Type type, const Operand& a, const Operand& b) {
  if (type == Type::i128 && rule == Rule::mul) return product(a, b);
  const bool picks = rule == Rule::least || rule == Rule::greatest;
  if (type == Type::i128 && (picks || is_comparison(rule)) && a.range.is_narrow() &&
      b.range.is_narrow())
    type = Type::i64;
  const Operand x = add(step_of(rule, type).value(), {a, b});
  if (is_comparison(rule)) return ranging(x, {0, 1});
  if (picks && !is_float(type))
    return ranging(x,
                   {std::min(a.range.least, b.range.least), std::max(a.range.most, b.range.most)});
  if (type == Type::i128 && rule == Rule::add)
    return as_i128(x, {a.range.least + b.range.least, a.range.most + b.range.most});
  if (type == Type::i128 && rule == Rule::sub)
    return as_i128(x, {a.range.least - b.range.most, a.range.most - b.range.least});
  return failing(x, Range::of(signature_of(rule, type).result));
}

Operand Lowering::applied(const Instruction& instruction) {
  const Type type = program_[instruction.a].type;
  const Rule rule = rule_of(instruction);
  Operand x = known(instruction.a);
  const Operand y = known(instruction.b);
  if (converts_integers(instruction, type)) return fitted(x, Range::of(instruction.type));
  if (rule == Rule::bit_and || rule == Rule::bit_or || rule == Rule::bit_xor)
    return ranging(add(step_of(rule, Type::u64).value(), {x, y}), Range::of(type));
  x = by_rule(rule, step_type(rule, type).value(), x, y);
  return fitted(x, Range::of(instruction.type));
}

Operand Lowering::aligned(const Instruction& instruction) {
  const Rule rule = rule_of(instruction);
  Operand a = known(instruction.a);
  Operand b = known(instruction.b);
  Operand& raised = instruction.shift > 0 ? a : b;
  const std::int64_t places = places_of(instruction);
  // As an i128, the least value modulo -1 would fail.
  const bool fits = (places == 0 || (raised.range.is_narrow() && places <= i64_places)) &&
                    (rule != Rule::mod || a.range.least > Range::of(Type::i128).least);
  Operand x;
  if (fits) {
    if (places != 0)
      raised = product(raised, constant(Type::i128, power_of_ten<raw::u128>(places)));
    x = by_rule(rule, Type::i128, a, b);
  } else {
    x = add(Function::decimal, {a, b}, static_cast<std::uint32_t>(rule),
            {static_cast<std::uint64_t>(instruction.shift)});
    x = is_comparison(rule) ? ranging(x, {0, 1}) : failing(x, Range::of_digits(most_digits));
  }
  return is_comparison(rule) ? x : fitted(x, Range::of_digits(instruction.digits));
}

Operand Lowering::scaled(const Instruction& instruction) {
  const auto or_one = [&](std::int64_t x) {
    return x != none ? known(x) : constant(Type::i128, 1);
  };
  const std::int64_t places = places_of(instruction);
  const std::uint64_t power = places <= i64_places ? power_of_ten<raw::u128>(places).low : 0;
  auto shape =
      instruction.rounding != none ? static_cast<std::uint32_t>(instruction.rounding) : no_rounding;
  const auto is_narrow = [&](std::int64_t x) { return known(x).range.is_narrow(); };
  if (is_narrow(instruction.a) && is_narrow(instruction.b) && is_narrow(instruction.c))
    shape |= all_narrow;
  const Range any = Range::of_digits(most_digits);
  Operand x = known(instruction.a);
  if (instruction.c == none && instruction.shift >= 0 && places <= most_digits) {
    if (instruction.b != none) x = product(x, known(instruction.b));
    if (places != 0) x = product(x, constant(Type::i128, power_of_ten<raw::u128>(places)));
  } else if (instruction.c == none && power != 0) {
    const raw::u128 inverse = ~raw::u128{0} / (power << leading_zeros(power));
    x = failing(add(Function::rounded_product, {x, or_one(instruction.b)}, shape,
                    {power, ~std::uint64_t{0} / power, inverse.low}),
                any);
  } else {
    if (instruction.b != none) shape |= has_factor;
    if (instruction.shift < 0) shape |= scales_down;
    x = failing(add(Function::scale, {x, or_one(instruction.c), known(instruction.b)}, shape,
                    {static_cast<std::uint64_t>(instruction.shift), power}),
                any);
  }
  return fitted(x, Range::of_digits(instruction.digits));
}

}  // namespace safe_sycl::device
