//! `nqueens info`.

use anyhow::Result;
use nqueens::{Kernel, Machine};

use super::values::TextOrJson;
use super::{human, output};

pub fn run(format: TextOrJson) -> Result<()> {
    let machine = Machine::detect()?;
    let kernels = human::names(&Kernel::usable());
    let version = env!("CARGO_PKG_VERSION");
    let slow = if machine.slow_cpus > 0 { format!(" ({} on slow cores)", machine.slow_cpus) } else { String::new() };
    match format {
        TextOrJson::Json => output::json(&serde_json::json!({
            "version": version,
            "cpu_model": machine.cpu_model,
            "logical_cpus": machine.logical_cpus,
            "physical_cores": machine.physical_cores,
            "default_threads": machine.default_threads,
            "kernels": kernels,
            "default_kernel": Kernel::best().to_string(),
            "memory_bytes": machine.memory_bytes,
            "default_memory_bytes": machine.default_memory_bytes,
            "slow_cpus": machine.slow_cpus,
        })),
        TextOrJson::Text => output::fields(&[
            ("version", version.to_owned()),
            ("CPU", machine.cpu_model),
            ("usable CPUs", format!("{}{slow}", machine.logical_cpus)),
            ("physical cores", machine.physical_cores.to_string()),
            ("default threads", machine.default_threads.to_string()),
            ("kernels", kernels.join(", ")),
            ("default kernel", Kernel::best().to_string()),
            ("memory", human::bytes(machine.memory_bytes)),
            ("default memory cap", human::bytes(machine.default_memory_bytes)),
        ]),
    }
}
