//! An array that takes memory only where it is written.

use crate::base::{Budget, Result};

const PAGE: usize = 512;

type Page<V> = Box<[Option<V>; PAGE]>;

pub(super) struct Paged<V> {
    pages: Vec<Option<Page<V>>>,
}

impl<V> Paged<V> {
    pub(super) fn new() -> Self {
        Self { pages: Vec::new() }
    }

    #[inline]
    pub(super) fn get(&self, index: u32) -> Option<&V> {
        let index = index as usize;
        self.pages.get(index / PAGE)?.as_ref()?[index % PAGE].as_ref()
    }

    #[inline]
    pub(super) fn insert(&mut self, index: u32, value: V, budget: &Budget) -> Result<()> {
        let index = index as usize;
        let page = match self.pages.get_mut(index / PAGE) {
            Some(Some(page)) => page,
            _ => self.open(index / PAGE, budget)?,
        };
        page[index % PAGE] = Some(value);
        Ok(())
    }

    #[cold]
    fn open(&mut self, page: usize, budget: &Budget) -> Result<&mut Page<V>> {
        let missing = (page + 1).saturating_sub(self.pages.len());
        budget.reserve(&mut self.pages, missing)?;
        self.pages.extend((0..missing).map(|_| None));
        budget.claim(PAGE * size_of::<Option<V>>())?;
        Ok(self.pages[page].insert(Box::new([const { None }; PAGE])))
    }
}
