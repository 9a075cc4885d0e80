//! Large blocks of memory, straight from the system.

use memmap2::MmapMut;

use super::Budget;
use crate::problem::Result;

pub(crate) const HUGE_PAGE: usize = 2 << 20;

/// Maps zeroes, which take memory as they are first touched.
pub(crate) fn zeroed(bytes: usize, budget: &Budget) -> Result<MmapMut> {
    budget.reserve(bytes)?;
    MmapMut::map_anon(bytes).map_err(|_| super::memory::refused())
}

/// Faults in huge pages from an offset on, and gives the offset from which the map is left to small ones.
///
/// Huge pages are far cheaper to fault in than small ones, except in a virtual machine that has handed its free ones
/// back to the host, where they are five times costlier. So they are taken for as long as they come quickly.
#[cfg(target_os = "linux")]
pub(crate) fn take_huge_pages(map: &mut MmapMut, untouched_from: usize, budget: &Budget) -> Result<usize> {
    use memmap2::Advice;
    const SLOWER_THAN_SMALL_PAGES: std::time::Duration = std::time::Duration::from_micros(1500);

    let mut huge = untouched_from;
    if map.len() - huge >= 2 * HUGE_PAGE && map.advise(Advice::HugePage).is_ok() {
        for page in map[untouched_from..].chunks_mut(HUGE_PAGE) {
            budget.poll()?;
            let started = std::time::Instant::now();
            *std::hint::black_box(&mut page[0]) = 0;
            huge += page.len();
            if started.elapsed() > SLOWER_THAN_SMALL_PAGES {
                break;
            }
        }
    }
    let _only_a_hint = map.advise_range(Advice::NoHugePage, huge, map.len() - huge);
    Ok(huge)
}
