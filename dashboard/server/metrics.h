#pragma once

#include <string>

#include "coordinator/core/fleet_figures.h"

namespace leitai {

// In Prometheus's text format. docs/operations.md lists the names.
std::string MetricsText(const FleetFigures& figures);

}  // namespace leitai
