//! tmp
fn main() {
    let a: Vec<String> = std::env::args().collect();
    use nqueens::Kernel::*;
    let k = match a.get(4).map(|s| s.as_str()) {
        Some("scalar") => Scalar,
        Some("avx2") => Avx2,
        _ => Avx512,
    };
    let e: u64 = a.get(3).map_or(1, |s| s.parse().unwrap());
    let t = std::time::Instant::now();
    let c = nqueens::tmp(a[2].parse().unwrap(), &a[1], k, e);
    println!("{} {} {c} {:.3}", a[1], a[2], t.elapsed().as_secs_f64() * e as f64);
}
