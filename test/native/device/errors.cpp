// How a failure travels from a kernel to the host. Built with no option but -fsycl and the macro.

// clang-format off
#include <sycl/sycl.hpp>
#include <safe_numbers.hpp>
// clang-format on

#include <unistd.h>

#include "../expect.hpp"

using namespace safe_numbers;
using expect::thrown_by;

static_assert(trapped == device_exception_mode::trapped &&
              untrapped == device_exception_mode::untrapped);
static_assert(std::same_as<std::underlying_type_t<device_exception_mode>, unsigned>);
static_assert(!std::is_copy_constructible_v<device_error_context> &&
              !std::is_copy_assignable_v<device_error_context>);
static_assert(!std::is_convertible_v<sycl::queue, device_error_context>);

namespace {

struct fixture {
  sycl::queue queue;
  device_error_context errors{queue};

  template <class T>
  T* filled(std::size_t count, T value) {
    T* const values = sycl::malloc_shared<T>(count, queue);
    std::uninitialized_fill_n(values, count, value);
    return values;
  }

  std::string verdict() {
    return thrown_by([&] { errors.synchronize(); });
  }
};

std::string place(int line) {
  return std::string(__builtin_FILE()) + ':' + std::to_string(line) + ": ";
}

std::string error(const std::string& kind, long thread, int line, const char* message) {
  return kind + ": Device error on thread " + std::to_string(thread) + " at " + place(line) +
         message;
}

constexpr int decrease_line = __LINE__ + 1;
void decrease(u16& x) { x = x - 1_u16; }

std::string underflow_on(long thread) {
  return error("underflow", thread, decrease_line, "Underflow detected in u16 subtraction");
}

void fail_once(sycl::queue& queue) {
  u16* const zero = new (sycl::malloc_shared<u16>(1, queue)) u16;
  queue.single_task([=] { decrease(*zero); });
}

}  // namespace

TEST_CASE(a_range_names_its_lowest_failure_and_runs_to_the_end) {
  fixture test;
  constexpr std::size_t count = 100'003;
  u16* const x = test.filled(count, 5_u16);
  for (int run = 0; run < 5; ++run) {
    x[1234] = 0_u16;
    std::fill(x + 50'000, x + count - 1, 0_u16);
    test.queue.parallel_for(count, [=](sycl::id<1> i) { decrease(x[i]); });
    EXPECT_TEXT(test.verdict(), underflow_on(1234));
  }
  EXPECT(x[0] == 0_u16 && x[count - 1] == 0_u16 && x[1234] == 65535_u16);
}

TEST_CASE(an_nd_range_names_the_global_id) {
  fixture test;
  u16* const x = test.filled(256, 1_u16);
  x[201] = 0_u16;
  test.queue.parallel_for(sycl::nd_range<1>{256, 32},
                          [=](sycl::nd_item<1> item) { decrease(x[item.get_global_id(0)]); });
  EXPECT_TEXT(test.verdict(), underflow_on(201));
}

TEST_CASE(several_dimensions_name_the_fastest_index_of_the_first_row_to_fail) {
  fixture test;
  u16* const x = test.filled(4 * 6 * 16, 2_u16);
  x[2 * 16 + 11] = x[3 * 16 + 4] = 0_u16;
  test.queue.parallel_for(sycl::range<2>{24, 16},
                          [=](sycl::item<2> item) { decrease(x[item.get_linear_id()]); });
  EXPECT_TEXT(test.verdict(), underflow_on(11));
  x[(1 * 6 + 5) * 16 + 13] = x[(2 * 6 + 0) * 16 + 1] = 0_u16;
  test.queue.parallel_for(sycl::nd_range<3>{{4, 6, 16}, {2, 3, 4}},
                          [=](sycl::nd_item<3> item) { decrease(x[item.get_global_linear_id()]); });
  EXPECT_TEXT(test.verdict(), underflow_on(13));
}

TEST_CASE(a_single_task_is_thread_zero_and_the_context_is_reusable) {
  fixture test;
  for (int run = 0; run < 2; ++run) {
    fail_once(test.queue);
    EXPECT_TEXT(test.verdict(), underflow_on(0));
    EXPECT_TEXT(test.verdict(), "nothing");
  }
}

TEST_CASE(a_checkpoint_puts_an_earlier_kernel_ahead_of_a_lower_work_item) {
  fixture test;
  const auto fail_at = [&](std::size_t item) {
    u16* const x = test.filled(100, 1_u16);
    x[item] = x[99] = 0_u16;
    test.queue.parallel_for(100, [=](sycl::id<1> i) { decrease(x[i]); });
  };
  test.errors.checkpoint();
  for (const std::size_t item : {70U, 0U, 30U}) {
    fail_at(item);
    test.errors.checkpoint();
  }
  EXPECT_TEXT(test.verdict(), underflow_on(70));
  fail_at(70);
  fail_at(30);
  EXPECT_TEXT(test.verdict(), underflow_on(30));
}

struct tally : u16 {
  using u16::u16;
};

SAFE_NUMBERS_HOST_DEVICE float scaled(int128_t x) { return static_cast<float>(++x <<= 70U); }

TEST_CASE(wide_integers_and_derived_classes_work_in_a_kernel) {
  fixture test;
  float* const x = test.filled(1, -4.5F);
  const int line = __LINE__ + 3;
  test.queue.single_task([=] {
    *x = scaled(int128_t{*x});
    (void)bit_ceil(tally{std::integral_constant<int, 40'000>{}});
  });
  EXPECT_TEXT(test.verdict(), error("overflow", 0, line, "Overflow detected in u16 bit_ceil"));
  EXPECT(*x == -0x3p70F);
}

TEST_CASE(every_kind_becomes_its_exception) {
  fixture test;
  for (const auto& [kind, name] : {std::pair{error_kind::overflow, "overflow"},
                                   {error_kind::underflow, "underflow"},
                                   {error_kind::domain, "domain"},
                                   {error_kind::invalid_argument, "invalid_argument"},
                                   {error_kind::unknown, "runtime"}}) {
    test.queue.single_task([kind = kind] { fail_if(true, kind, "my own check"); });
    EXPECT_TEXT(test.verdict(), error(name, 0, __LINE__ - 1, "my own check"));
  }
}

TEST_CASE(only_one_context_lives_at_a_time) {
  sycl::queue queue;
  {
    const device_error_context first{queue};
    EXPECT_THROWS("logic: Only one device_error_context may exist at a time",
                  device_error_context{queue});
  }
  EXPECT_THROWS("nothing", device_error_context{queue});
}

TEST_CASE(construction_and_reset_forget_earlier_errors) {
  sycl::queue queue;
  fail_once(queue);
  device_error_context errors{queue};
  EXPECT_THROWS("nothing", errors.synchronize());
  fail_once(queue);
  errors.reset();
  EXPECT_THROWS("nothing", errors.synchronize());
}

TEST_CASE(trapped_is_accepted_and_defers_like_untrapped) {
  sycl::queue queue;
  device_error_context errors{queue, trapped};
  for (const auto next : {untrapped, trapped, trapped}) {
    fail_once(queue);
    EXPECT_THROWS(underflow_on(0), errors.synchronize());
    errors.set_device_exception_method(next);
  }
}

TEST_CASE(an_unread_error_goes_to_standard_error) {
  int ends[2];
  EXPECT(pipe(ends) == 0 && dup2(ends[1], STDERR_FILENO) >= 0);
  {
    fixture test;
    fail_once(test.queue);
  }
  std::fputs(".", stderr);
  char said[512] = {};
  EXPECT(read(ends[0], said, sizeof said - 1) > 0 && std::strstr(said, "in u16 subtraction"));
}

TEST_CASE(small_unsigned_types_multiply_over_an_odd_range) {
  fixture test;
  const auto square_all = [&]<class T>(T eleven) {
    constexpr std::size_t count = 50'001;
    T* const x = test.filled(count, eleven);
    test.queue.parallel_for(sycl::range<1>{count}, [=](sycl::id<1> i) { x[i] *= x[i]; });
    EXPECT_TEXT(test.verdict(), "nothing");
    EXPECT(std::count(x, x + count, T{121}) == count);
  };
  square_all(11_u8);
  square_all(11_u16);
  square_all(11_u32);
}

template <class T>
struct named_after;

// Safe types may be part of a kernel's name.
TEST_CASE(a_failed_bounded_value_is_still_in_bounds) {
  using level = bounded_uint<10, 200>;
  fixture test;
  level* const x = test.filled(1, level{150});
  const int line = __LINE__ + 1;
  test.queue.single_task<named_after<level>>([=] { *x = *x + level{60}; });
  EXPECT_TEXT(test.verdict(),
              error("domain", 0, line, "bounded_uint addition result out of range"));
  EXPECT(*x == level{10});
}

struct zero_instead {
  template <class T>
  T on_error(error_kind, T, const char*) const {
    return T{};
  }
};

TEST_CASE(policies_and_handlers_work_in_a_kernel) {
  using forgiving = basic_u8<zero_instead>;
  fixture test;
  u8* const x = test.filled(3, 200_u8);
  const int line = __LINE__ + 4;
  test.queue.single_task([=] {
    x[0] = numeric_cast<u8>(numeric_cast<sat_u8>(x[0]) + sat_u8{100});
    x[1] = numeric_cast<u8>(numeric_cast<forgiving>(x[1]) + forgiving{100});
    x[2] = strict_add(x[2], 100_u8);
  });
  EXPECT_TEXT(test.verdict(), error("overflow", 0, line, "Overflow detected in u8 addition"));
  EXPECT(x[0] == 255_u8 && x[1] == 0_u8);
}

TEST_CASE(text_and_bytes_work_in_a_kernel) {
  fixture test;
  char* const text = test.filled(48, '\0');
  i128* const x = test.filled(2, -12345678901234567890123_i128);
  test.queue.single_task([=] {
    from_chars(text, to_chars(text, text + 47, x[0]).ptr - 1, x[0]);
    x[1] = from_le_bytes<i128>(to_be_bytes(x[1]));
  });
  EXPECT_TEXT(test.verdict(), "nothing");
  EXPECT_TEXT(text, "-12345678901234567890123");
  EXPECT(x[0] == -1234567890123456789012_i128 && x[1] == byteswap(-12345678901234567890123_i128));
}

TEST_CASE(unchecked_integers_have_text_and_bits_in_a_kernel) {
  fixture test;
  char* const text = test.filled(8, '\0');
  uint128_t* const x = test.filled(3, uint128_t{5, 1});
  const int line = __LINE__ + 4;
  test.queue.single_task([=] {
    from_chars(text, to_chars(text, text + 7, 1000 * popcount(x[0]) + bit_width(x[0])).ptr, x[0]);
    x[1] = rotl(bit_floor(x[1]), 63);
    x[2] = bit_ceil(~x[2]);
  });
  EXPECT_TEXT(test.verdict(), error("overflow", 0, line, "Overflow detected in u128 bit_ceil"));
  EXPECT(x[0] == 3067 && x[1] == 2);
}

TEST_CASE(floats_go_to_and_from_chars_in_a_kernel) {
  fixture test;
  char* const text = test.filled(48, '\0');
  f64* const x = test.filled(2, 0.1_f64 + 0.2_f64);
  test.queue.single_task([=] {
    char* const end = to_chars(text, text + 24, x[0]).ptr;
    from_chars(text, end - 1, x[1]);
    *end = ' ';
    to_chars(end + 1, text + 47, numeric_cast<f32>(x[0]), std::chars_format::scientific, 2);
  });
  EXPECT_TEXT(test.verdict(), "nothing");
  EXPECT_TEXT(text, "0.30000000000000004 3.00e-01");
  EXPECT(x[1] == 0.3_f64);
}

// icpx has this program's host code flush subnormals to zero. Their bits still tell what they are.
TEST_CASE(subnormals_are_not_zero_under_fast_math) {
  fixture test;
  const auto tiny = std::bit_cast<f32>(expect::at_run_time(4U));
  EXPECT(tiny > 0.0_f32 && fpclassify(tiny) == FP_SUBNORMAL);
  EXPECT(thrown_by([&] { (void)(1.0_f32 / tiny); }).ends_with("Overflow detected in f32 division"));

  f32* const x = test.filled(3, tiny);
  const int line = __LINE__ + 4;
  test.queue.single_task([=] {
    x[0] = x[0] + x[1];
    x[1] = x[0] / x[1];
    x[2] = 1.0_f32 / x[2];
  });
  EXPECT_TEXT(test.verdict(), error("overflow", 0, line, "Overflow detected in f32 division"));
  EXPECT(std::bit_cast<unsigned>(x[0]) == 8U && x[1] == 2.0_f32);
}

#define EXPECT_OWN_LINE(...) \
  EXPECT(thrown_by([&] { (void)(__VA_ARGS__); }).find(": " + place(__LINE__)) != std::string::npos)

TEST_CASE(host_errors_name_the_line_of_the_caller) {
  i8 lowest{-128};
  EXPECT_OWN_LINE(lowest + lowest);
  EXPECT_OWN_LINE(lowest *= lowest);
  EXPECT_OWN_LINE(-lowest);
  EXPECT_OWN_LINE(--lowest);
  EXPECT_OWN_LINE(lowest--);
  EXPECT_OWN_LINE(abs(lowest));
  EXPECT_OWN_LINE(saturating_div(lowest, 0_i8));
  EXPECT_OWN_LINE(numeric_cast<u8>(lowest));
  EXPECT_OWN_LINE(u8{expect::at_run_time(300)});
  EXPECT_OWN_LINE(bounded_int<0, 1>{lowest});
  EXPECT_OWN_LINE(sqrt(f64{-1.0}));
}

TEST_CASE(gathered_failures_keep_their_kind_under_default_math) {
  fixture test;
  using percent = bounded_uint<0, 100>;
  f32* const x = test.filled(5, 2.0_f32);
  percent* const shares = test.filled(5, percent{10});
  x[3] = 1e30_f32;
  shares[2] = percent{60};

  // The infinity turns into a NaN, which judged alone would be a domain error.
  const int line = __LINE__ + 1;
  const auto cancel = [](auto v) { return v * v - v * v + v; };
  test.queue.parallel_for(5, [=](sycl::id<1> i) { x[i] = gather_failures(cancel, x[i]); });
  EXPECT_TEXT(test.verdict(),
              error("overflow", 3, line, "Overflow detected in f32 multiplication"));
  EXPECT(x[4] == 2.0_f32 && gather_failures(cancel, 3.0_f32) == 3.0_f32);

  const int twice_line = __LINE__ + 1;
  const auto twice = [](auto v) { return v + v; };
  test.queue.parallel_for(5, [=](sycl::id<1> i) { shares[i] = gather_failures(twice, shares[i]); });
  EXPECT_TEXT(test.verdict(),
              error("domain", 2, twice_line, "bounded_uint addition result out of range"));
}
