//! A module in wasmtime. wasmtime-provider makes the instance and calls `wapc_init` in one step, so it cannot time them apart.

use std::path::Path;
use std::time::Instant;

use wasmtime_provider::wasmtime::{
    Caller, Engine, Error, InstancePre, Linker, Memory, Module, Result, Store,
};

use super::{Call, Host};

const OPERATION: &[u8] = b"validate";

pub struct Wasmtime(InstancePre<Exchange>);

/// What passes between the host and one instance.
struct Exchange {
    payload: Vec<u8>,
    response: Vec<u8>,
}

impl Host for Wasmtime {
    const NAME: &str = "wasmtime";

    fn load(module: &Path) -> anyhow::Result<Self> {
        Self::compile(module).map_err(to_anyhow)
    }

    fn validate(&mut self, payload: &[u8]) -> anyhow::Result<Call> {
        self.call(payload).map_err(to_anyhow)
    }
}

fn to_anyhow(error: Error) -> anyhow::Error {
    anyhow::Error::from_boxed(error.into_boxed_dyn_error())
}

impl Wasmtime {
    fn compile(module: &Path) -> Result<Self> {
        let module = Module::from_file(&Engine::default(), module)?;
        let mut linker = Linker::new(module.engine());
        linker.func_wrap("wapc", "__guest_request", give_request)?;
        linker.func_wrap("wapc", "__guest_response", take_response)?;
        // The measured requests need nothing else of the host.
        linker.define_unknown_imports_as_traps(&module)?;
        Ok(Self(linker.instantiate_pre(&module)?))
    }

    fn call(&self, payload: &[u8]) -> Result<Call> {
        let exchange = Exchange { payload: payload.into(), response: Vec::new() };
        let mut store = Store::new(self.0.module().engine(), exchange);
        let instance = self.0.instantiate(&mut store)?;
        let init = instance.get_typed_func::<(), ()>(&mut store, "wapc_init")?;
        let call = instance.get_typed_func::<(u32, u32), u32>(&mut store, "__guest_call")?;
        let lengths = (OPERATION.len().try_into()?, payload.len().try_into()?);
        let start = Instant::now();
        init.call(&mut store, ())?;
        call.call(&mut store, lengths)?;
        Ok(Call { time: start.elapsed(), response: store.into_data().response })
    }
}

fn give_request(mut guest: Caller<Exchange>, operation_at: u32, payload_at: u32) -> Result<()> {
    let (memory, payload) = (memory(&mut guest)?, std::mem::take(&mut guest.data_mut().payload));
    memory.write(&mut guest, operation_at as usize, OPERATION)?;
    Ok(memory.write(&mut guest, payload_at as usize, &payload)?)
}

fn take_response(mut guest: Caller<Exchange>, at: u32, length: u32) -> Result<()> {
    let mut response = vec![0; length as usize];
    memory(&mut guest)?.read(&guest, at as usize, &mut response)?;
    guest.data_mut().response = response;
    Ok(())
}

fn memory(guest: &mut Caller<Exchange>) -> Result<Memory> {
    let memory = guest.get_export("memory").and_then(|export| export.into_memory());
    memory.ok_or_else(|| Error::msg("the module exports no memory"))
}
