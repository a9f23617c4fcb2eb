//! Installing and freeing code.

use camshaft_masm::CodeSpace;

#[test]
fn freed_neighbours_are_joined_and_reused() {
    let mut space = CodeSpace::new();
    let [a, b, c, _fence] = [1, 33, 32, 0].map(|length| space.install(&vec![0; length]).unwrap());
    let start = a.start();
    assert_eq!([start.addr() % 32, c.start().addr() - start.addr()], [0, 96]);
    assert!(b.contains(b.start().addr() + 32) && !b.contains(b.start().addr() + 33) && !b.contains(start.addr()));
    drop((a, c, b));
    assert_eq!(space.install(&[0; 128]).unwrap().start(), start);
}

#[test]
fn large_code_outlives_its_space_on_another_thread() {
    let bytes = vec![7; 5 << 20];
    let code = CodeSpace::new().install(&bytes).unwrap();
    // SAFETY: installed code is readable for as long as it lives.
    let check = move || assert!(unsafe { std::slice::from_raw_parts(code.start(), code.len()) } == bytes);
    std::thread::spawn(check).join().unwrap();
}

#[test]
fn no_mapping_is_writable_and_executable() {
    let _code = CodeSpace::new().install(&[0]).unwrap();
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap();
    let ours = || maps.lines().filter(|line| line.contains("camshaft-code"));
    assert!(ours().any(|line| line.contains(" r-xs ")) && !ours().any(|line| line.contains(" rwx")));
}
