//! Listings of generated code, which name the words of the context and of the frame's header.

use camshaft_abi::calls::{RuntimeCall, Stub};
use camshaft_abi::{context, frame};
use camshaft_bytecode::Opcode;
use camshaft_masm::regs::FP;
use camshaft_masm::{Assembled, Gpr, Listing};

use crate::roles::CONTEXT;

pub fn listing(assembled: &Assembled) -> String {
    Listing { assembled, name_memory }.to_string()
}

fn name_memory(base: Gpr, offset: i32) -> Option<String> {
    let name = match (base, offset) {
        (FP, frame::CALLEE) => "callee",
        (FP, frame::ARGUMENT_WORD) => "argument count",
        (FP, frame::OWNER) => "the frame's owner",
        (FP, frame::POSITION) => "position",
        (CONTEXT, context::STACK_LIMIT) => "stack limit",
        (CONTEXT, context::NOT_CELL_MASK) => "the bits that no cell has",
        (CONTEXT, context::TOP_FRAME) => "top frame",
        (CONTEXT, context::NEW_TARGET) => "new.target",
        (CONTEXT, _) if offset > context::ALLOCATORS => "allocator",
        (CONTEXT, _) => {
            let stub = Stub::ALL.iter().find(|&&stub| context::stub(stub) == offset);
            let call = RuntimeCall::ALL.iter().find(|&&call| context::runtime_call(call) == offset);
            let slow_path = Opcode::ALL.iter().find(|&&opcode| context::slow_path(opcode) == offset);
            return (stub.map(|stub| format!("stub {stub:?}")))
                .or(call.map(|call| format!("runtime {call:?}")))
                .or(slow_path.map(|opcode| format!("slow path of {opcode:?}")));
        }
        _ => return None,
    };
    Some(name.into())
}
