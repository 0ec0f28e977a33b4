// The steps on conditions, nulls and failures. opcodes.hpp describes those that are instructions.
#pragma once

#include <cstdint>

#include "chunk_of_rows.hpp"

namespace safe_numbers::builtin {

// `both` if one operand that is false decides it, and `either` if one that is true does.
template <bool Decider>
SAFE_NUMBERS_INLINE Value connective(const Given& in) {
  const auto deciding = [](const Value& x) {
    return Decider ? x.holds() : x.present() ^ x.holds();
  };
  const std::uint32_t decided = deciding(in.a) | deciding(in.b);
  return condition(Decider ? decided : ~decided, (in.a.nulls | in.b.nulls) & ~decided,
                   in.a.failed | (in.b.failed & ~decided));
}

SAFE_NUMBERS_INLINE Value mixed(std::uint32_t rows, const Value& there, const Value& elsewhere) {
  Value made{{},
             (there.nulls & rows) | (elsewhere.nulls & ~rows),
             (there.failed & rows) | (elsewhere.failed & ~rows)};
  each_row([&](unsigned r) {
    const bool is_there = has_row(rows, r);
    made.rows[r] = {is_there ? there.rows[r].high : elsewhere.rows[r].high,
                    is_there ? there.rows[r].low : elsewhere.rows[r].low};
  });
  return made;
}

// The condition is the last operand here.
SAFE_NUMBERS_INLINE Value choose(const Given& in) {
  Value made = mixed(in.c.holds(), in.a, in.b);
  made.failed |= in.c.failed;
  return made;
}

SAFE_NUMBERS_INLINE Value coalesce(const Given& in) {
  return mixed(in.a.nulls & ~in.a.failed, in.b, in.a);
}

SAFE_NUMBERS_INLINE Value is_null(const Given& in) { return condition(in.a.nulls, 0, in.a.failed); }

SAFE_NUMBERS_INLINE Value or_null(const Given& in) {
  return {in.a.rows, in.a.nulls | in.a.failed, 0};
}

SAFE_NUMBERS_INLINE Value ensure(const Given& in) {
  Value made{in.a.rows, in.a.nulls, in.a.failed | in.b.failed};
  made.fail(all_rows ^ in.b.holds());
  return made;
}

// `a`, with the nulls and the failures of `b` too.
SAFE_NUMBERS_INLINE Value inherit(const Given& in) {
  Value made = in.a;
  made.inherit(in.b);
  return made;
}

// A byte that says whether `a` is null and whether it has failed. `mark` reads it back.
SAFE_NUMBERS_INLINE Value status_of(const Given& in) {
  Value made{};
  each_row([&](unsigned r) {
    made.rows[r] =
        (has_row(in.a.nulls, r) ? status_null : 0) | (has_row(in.a.failed, r) ? status_failed : 0);
  });
  return made;
}

// `a`, which fails where the byte `b` has a bit of the shape's low byte, and is otherwise null
// where it has one of the next byte.
SAFE_NUMBERS_INLINE Value mark(const Given& in) {
  const auto marked = [&](std::uint32_t bits) {
    return rows_where([&](unsigned r) { return (in.b.rows[r].low & bits & 0xff) != 0; });
  };
  Value made = in.a;
  made.fail(marked(in.step.shape));
  made.nulls |= marked(in.step.shape >> 8);
  return made;
}

SAFE_NUMBERS_INLINE void check_rows(const Given& in) {
  in.chunk.failed |= in.chunk.kept & in.a.failed;
  in.chunk.kept &= ~in.a.failed;
}

SAFE_NUMBERS_INLINE void filter(const Given& in) {
  check_rows(in);
  in.chunk.kept &= in.a.holds();
}

// A filter that compares `a`, which fits an i64, with constants. The words are the least and the
// greatest value to keep.
SAFE_NUMBERS_INLINE void keep_range(const Given& in) {
  check_rows(in);
  in.chunk.kept &= ~in.a.nulls & rows_where([&](unsigned r) {
    const auto x = as<raw::i64>(in.a.rows[r]);
    return both(x >= static_cast<raw::i64>(in.step.words[0]),
                x <= static_cast<raw::i64>(in.step.words[1]));
  });
}

SAFE_NUMBERS_INLINE void keep_present(const Given& in) { in.chunk.kept &= in.a.present(); }

}  // namespace safe_numbers::builtin
