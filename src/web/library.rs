//! The lessons and the gallery, fetched from beside the page as they are needed.

use super::browser;
use super::shell::Shell;
use crate::study::crew::all;
use crate::study::lesson::{self, Index, Lesson};
use crate::study::problem::{Outcome, Problem};
use crate::study::route::Shelf;
use std::collections::BTreeMap;
use std::rc::Rc;
use wasm_bindgen_futures::JsFuture;

#[derive(Default)]
pub struct Library {
    index: Option<Index>,
    lessons: BTreeMap<String, Rc<Lesson>>,
    stocked: Vec<Shelf>,
}

impl Library {
    fn names(&self, shelf: Shelf) -> &[String] {
        self.index.as_ref().map_or(&[], |index| match shelf {
            Shelf::Lessons => &index.lessons,
            Shelf::Gallery => &index.gallery,
        })
    }

    /// Each with its name. None shows before all have come, so that none moves under the pointer.
    pub fn on(&self, shelf: Shelf) -> impl Iterator<Item = (&String, &Rc<Lesson>)> {
        let names = if self.stocked.contains(&shelf) { self.names(shelf) } else { &[] };
        names.iter().filter_map(|name| Some((name, self.lessons.get(name)?)))
    }

    /// Its shelf, and the name of the one after it.
    pub fn find(&self, name: &str) -> (Shelf, Option<&String>) {
        let is_exhibit = self.names(Shelf::Gallery).iter().any(|own| own == name);
        let shelf = if is_exhibit { Shelf::Gallery } else { Shelf::Lessons };
        (shelf, self.names(shelf).iter().skip_while(|own| *own != name).nth(1))
    }
}

/// Its path and its text.
async fn fetch(name: &str) -> Outcome<(String, String)> {
    let path = lesson::path(name)?;
    let failed =
        |why: String| Problem::new(format!("{path}: {why}. Check the link and the connection."));
    let blob =
        browser::fetch(&browser::asset(&path), browser::is_single_file()).await.map_err(failed)?;
    let text = JsFuture::from(blob.text()).await.ok().and_then(|text| text.as_string());
    Ok((path, text.unwrap_or_default()))
}

impl Shell {
    pub(super) async fn lesson(&self, name: &str) -> Outcome<Rc<Lesson>> {
        self.fetch_index().await?;
        if let Some(lesson) = self.library.borrow().lessons.get(name) {
            return Ok(lesson.clone());
        }
        let (path, text) = fetch(name).await?;
        let lesson = Rc::new(Lesson::read(&path, &text)?);
        self.library.borrow_mut().lessons.insert(name.to_owned(), lesson.clone());
        Ok(lesson)
    }

    /// One faulty file does not keep the others off the shelf.
    pub fn stock(self: &Rc<Self>, shelf: Shelf) {
        self.attend(async move |shell| {
            shell.fetch_index().await?;
            let names = shell.library.borrow().names(shelf).to_vec();
            let fetched = all(names.iter().map(async |name| Ok(shell.lesson(name).await))).await?;
            shell.library.borrow_mut().stocked.push(shelf);
            fetched.into_iter().try_for_each(|lesson| lesson.map(drop)).map(|()| None)
        });
    }

    async fn fetch_index(&self) -> Outcome<()> {
        if self.library.borrow().index.is_none() {
            let (path, text) = fetch("index").await?;
            self.library.borrow_mut().index = Some(lesson::parse(&path, &text)?);
        }
        Ok(())
    }
}
