#pragma once

#include <stdexcept>
#include <typeinfo>

// By exact type, since some of these derive from others.
inline const char* exception_name(const std::exception& error) {
  const std::type_info& type = typeid(error);
  if (type == typeid(std::overflow_error)) return "overflow";
  if (type == typeid(std::underflow_error)) return "underflow";
  if (type == typeid(std::domain_error)) return "domain";
  if (type == typeid(std::invalid_argument)) return "invalid_argument";
  if (type == typeid(std::runtime_error)) return "runtime";
  if (type == typeid(std::logic_error)) return "logic";
  return type.name();
}
