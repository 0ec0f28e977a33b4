#pragma once

#include <cstdint>
#include <new>
#include <stdexcept>
#include <string>

namespace safe_sycl {

// Anything that goes wrong other than a failed check. lib/ picks the error class by `code`.
struct Fault : std::runtime_error {
  enum class Code : std::uint8_t { backend, out_of_memory, limit, argument, pack, feature };
  Code code;

  Fault(Code fault_code, const std::string& message) : runtime_error(message), code(fault_code) {}
};

// The exception that is being handled.
inline Fault current_fault() {
  try {
    throw;
  } catch (const Fault& fault) {
    return fault;
  } catch (const std::bad_alloc&) {
    return {Fault::Code::out_of_memory, "out of host memory"};
  } catch (const std::invalid_argument& error) {
    return {Fault::Code::argument, error.what()};
  } catch (const std::exception& error) {
    return {Fault::Code::backend, error.what()};
  }
}

}  // namespace safe_sycl
