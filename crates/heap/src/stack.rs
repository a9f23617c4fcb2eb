//! What the collector needs from the CPU and the thread: the bounds of the stack, and the words on it.

use std::arch::asm;

/// An address near the top of the stack.
#[inline(always)]
pub fn stack_address() -> usize {
    let address;
    // SAFETY: it only reads the stack pointer.
    unsafe { asm!("mov {}, rsp", out(reg) address, options(nomem, nostack, preserves_flags)) };
    address
}

/// The lowest address of the current thread's stack, if the system tells.
pub fn thread_stack_bottom() -> Option<usize> {
    thread_local! {
        // For the main thread the C library reads a file to answer, which is too slow to repeat.
        static BOTTOM: Option<usize> = {
            let mut attributes = std::mem::MaybeUninit::uninit();
            let (mut bottom, mut size) = (std::ptr::null_mut(), 0);
            // SAFETY: the attributes are read and destroyed only after they have been initialized.
            unsafe {
                (libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0).then(|| {
                    libc::pthread_attr_getstack(attributes.as_ptr(), &mut bottom, &mut size);
                    libc::pthread_attr_destroy(attributes.as_mut_ptr());
                    bottom.addr()
                })
            }
        };
    }
    BOTTOM.with(|bottom| *bottom)
}

/// Visits the callee-saved registers, and every word of the stack from here up to `base`.
#[inline(never)]
pub(crate) fn scan(base: usize, mut visit: impl FnMut(usize)) {
    let mut registers = [0usize; 6];
    // SAFETY: it writes only the array.
    unsafe {
        asm!(
            "mov [rax], rbx", "mov [rax + 8], rbp", "mov [rax + 16], r12",
            "mov [rax + 24], r13", "mov [rax + 32], r14", "mov [rax + 40], r15",
            in("rax") registers.as_mut_ptr(), options(nostack, preserves_flags),
        );
    }
    registers.into_iter().for_each(&mut visit);
    for address in (stack_address()..base).step_by(8) {
        let word;
        // SAFETY: the address is on this thread's stack. Rust may not read uninitialized memory, but assembly may.
        unsafe { asm!("mov {}, [{}]", out(reg) word, in(reg) address, options(readonly, nostack, preserves_flags)) };
        visit(word);
    }
}

#[inline(always)]
pub(crate) fn prefetch<T>(pointer: *const T) {
    // SAFETY: a prefetch cannot fault.
    unsafe { std::arch::x86_64::_mm_prefetch(pointer.cast(), std::arch::x86_64::_MM_HINT_T0) }
}
