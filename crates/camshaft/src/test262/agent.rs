//! `$262.agent`: runtimes on threads of their own, which share memory and report back.

use std::collections::VecDeque;
use std::io::{self, Write};
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use camshaft_runtime::*;

use super::define;

/// The memory, and the number that goes with it.
type Broadcast = (Arc<SharedMemory>, i32);

#[derive(Default)]
struct Agent {
    reports: Arc<Mutex<VecDeque<String>>>,
    children: Mutex<Vec<SyncSender<Broadcast>>>,
    inbox: Option<Mutex<Receiver<Broadcast>>>,
}

static METHODS: [Native; 8] = [
    Native::new("start", 1, start),
    Native::new("broadcast", 2, broadcast),
    Native::new("receiveBroadcast", 1, receive_broadcast),
    Native::new("report", 1, report),
    Native::new("getReport", 0, get_report),
    Native::new("sleep", 1, sleep),
    Native::new("monotonicNow", 0, monotonic_now),
    Native::new("leaving", 0, |_, _| Ok(Value::UNDEFINED)),
];

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn for_main(vm: &mut Vm) -> Completion {
    Agent::default().into_object(vm)
}

impl Agent {
    fn into_object(self, vm: &mut Vm) -> Completion {
        let (object, data) = (Object::new(vm), HostData::new(vm, Arc::new(self)));
        for native in &METHODS {
            let method = NativeFunction::new(vm, native, Some(data.into()));
            define(vm, &object, native.name, method.into())?;
        }
        Ok(object.into())
    }

    fn of(args: Args) -> Arc<Agent> {
        let data = args.callee().data.and_then(Value::downcast::<HostData>);
        data.and_then(|data| data.value.clone().downcast().ok()).expect("each method captures its agent")
    }

    fn run(self, vm: &mut Vm, text: Vec<u8>) -> Completion<()> {
        let (host, agent) = (super::install(vm)?.to_object(vm)?, self.into_object(vm)?);
        define(vm, &host, "agent", agent)?;
        vm.run_script(Source::new("<agent>", text))?;
        vm.run_jobs()
    }
}

fn start(vm: &mut Vm, args: Args) -> Completion {
    let (parent, text) = (Agent::of(args), args.get(0).to_string(vm)?.chars(vm).to_wtf8());
    // With no capacity, a broadcast returns only when each agent has taken it.
    let (sender, receiver) = sync_channel(0);
    lock(&parent.children).push(sender);
    let agent = Agent { reports: parent.reports.clone(), inbox: Some(Mutex::new(receiver)), ..Agent::default() };
    let options = vm.options.clone();
    thread::spawn(move || {
        Vm::new(&camshaft_builtins::LIBRARY, options).enter(|vm| {
            if let Err(throw) = agent.run(vm, text) {
                _ = writeln!(io::stderr(), "Uncaught in an agent: {}", vm.take_exception(throw).description);
            }
        });
    });
    Ok(Value::UNDEFINED)
}

fn broadcast(vm: &mut Vm, args: Args) -> Completion {
    let memory = args.get(0).downcast::<ArrayBuffer>().and_then(|buffer| buffer.share());
    let memory = memory.ok_or_else(|| vm.type_error("Only a SharedArrayBuffer can be broadcast"))?;
    let number = args.get(1).to_int32(vm)?;
    lock(&Agent::of(args).children).retain(|child| child.send((memory.clone(), number)).is_ok());
    Ok(Value::UNDEFINED)
}

fn receive_broadcast(vm: &mut Vm, args: Args) -> Completion {
    let received = Agent::of(args).inbox.as_ref().and_then(|inbox| lock(inbox).recv().ok());
    let Some((memory, number)) = received else { return Ok(Value::UNDEFINED) };
    let prototype = vm.builtin(Builtin::SharedArrayBufferPrototype);
    let buffer = ArrayBuffer::over(vm, prototype, memory);
    args.get(0).call(vm, Value::UNDEFINED, &[buffer.into(), number.into()])
}

fn report(vm: &mut Vm, args: Args) -> Completion {
    let text = args.get(0).to_string(vm)?.to_rust_string(vm);
    lock(&Agent::of(args).reports).push_back(text);
    Ok(Value::UNDEFINED)
}

fn get_report(vm: &mut Vm, args: Args) -> Completion {
    let report = lock(&Agent::of(args).reports).pop_front();
    Ok(report.map_or(Value::NULL, |text| JsString::from_str(vm, &text).into()))
}

fn sleep(vm: &mut Vm, args: Args) -> Completion {
    thread::sleep(Duration::from_millis(args.get(0).to_length(vm)?));
    Ok(Value::UNDEFINED)
}

fn monotonic_now(_: &mut Vm, _: Args) -> Completion {
    static ORIGIN: LazyLock<Instant> = LazyLock::new(Instant::now);
    Ok((ORIGIN.elapsed().as_secs_f64() * 1000.0).into())
}
