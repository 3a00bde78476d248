//! Line icons on a 20-pixel grid.

use yew::prelude::*;

#[derive(Clone, Copy)]
pub enum Icon {
    Back,
    Close,
    Download,
    Fit,
    Forward,
    Link,
    Minus,
    Pause,
    Play,
    Plus,
    Shuffle,
    Theme,
}

impl Icon {
    pub fn view(self) -> Html {
        let (path, filled) = match self {
            Self::Back => ("M14.5 5v10L7.5 10zM5.5 5v10", true),
            Self::Close => ("m5.5 5.5 9 9m0-9-9 9", false),
            Self::Download => ("M10 3.5v9m-3.5-3.5 3.5 3.5L13.5 9M4 16h12", false),
            Self::Fit => ("M4 8V4h4m4 0h4v4m0 4v4h-4m-4 0H4v-4", false),
            Self::Forward => ("M5.5 5v10l7-5zM14.5 5v10", true),
            Self::Link => (
                "m8 12 4-4M9 6l1.5-1.5a3.5 3.5 0 0 1 5 5L14 11m-3 3-1.5 1.5a3.5 3.5 0 0 1-5-5L6 9",
                false,
            ),
            Self::Minus => ("M5 10h10", false),
            Self::Pause => ("M6 5h2v10H6zm6 0h2v10h-2z", true),
            Self::Play => ("M7 4.5v11l9-5.5z", true),
            Self::Plus => ("M5 10h10m-5-5v10", false),
            Self::Shuffle => ("M15.5 7.5A6 6 0 1 0 16 11m0-7.5v4h-4", false),
            Self::Theme => ("M16 12A6.5 6.5 0 0 1 8 4a6.5 6.5 0 1 0 8 8z", false),
        };
        html! {
            <svg class="icon" viewBox="0 0 20 20" aria-hidden="true">
                <path d={path} fill={if filled { "currentColor" } else { "none" }} />
            </svg>
        }
    }

    pub fn button(self, label: impl Into<AttrValue>, onclick: Callback<MouseEvent>) -> Html {
        let label = label.into();
        html! { <button class="plain" aria-label={label.clone()} title={label} {onclick}>{ self.view() }</button> }
    }
}
