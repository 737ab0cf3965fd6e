"""What a column's name says about its content, in English, Chinese and Korean."""

import re
import unicodedata
from collections.abc import Hashable, Sequence
from functools import cache

# For each role, whole names and parts of names, the most telling first.
_WORDS = {
    "text": """review_text review_body review_content review comment text body content feedback
        verbatim opinion message tweet sentence document remark post answer
        评论内容 评价内容 评论 评价 点评 短评 正文 内容 文本 留言 反馈 意见 评语
        評論內容 評價內容 評論 評價 點評 內容 意見 心得
        리뷰내용 리뷰 후기 상품평 구매평 댓글 본문 내용 의견 텍스트 문장 한줄평""",
    "title": "review_title title headline summary subject heading 标题 標題 主题 主旨 摘要 제목",
    "rating": """rating star overall score rate nps csat satisfaction satisfied likely grade
        recommendation points
        评分 星级 得分 打分 分数 星数 满意度 评级 评价等级 评价类型 評分 星級 星等 分數 滿意度
        평점 별점 점수 만족도""",
    "date": """review_date review_time 评论日期 评论时间 评价时间 評論日期 評論時間 작성일 등록일
        created published posted submitted date timestamp datetime time at day month
        日期 时间 時間 날짜 일자 일시 시간""",
    "group": """product hotel restaurant business movie film app item model variation variant
        listing store shop branch brand airline company firm asin sku category cat department
        location room_type 商品 产品 產品 酒店 飯店 型号 型號 餐厅 餐廳 景区 电影 電影
        店铺 门店 店名 品牌 类别 類別 分类 房型
        상품 제품 호텔 영화 모델 매장 지점 가게 브랜드 카테고리 분류 옵션 객실""",
    # A rating of the whole, among ratings of its parts.
    "whole": "overall 总体 总评 总分 综合 整体 總體 總評 總分 綜合 整體 종합 전체 총점",
    # Columns that resemble one of the roles but are about something else.
    "reply": "reply response replied 回复 回覆 答复 답변 답글",
    "person": """user username author reviewer customer_name profile nickname email address
        用户 用戶 会员 會員 昵称 暱稱 作者 买家 姓名 地址 작성자 닉네임 아이디 회원 주소""",
    "code": "id url link uuid code number no index 编号 編號 序号 链接 번호 코드",
    "tally": """count helpful helpfulness useful funny cool vote thumb like total num quantity qty
        price average avg mean age night 点赞 點讚 有用 数量 评论数 评价数 回复数 销量 价格 平均
        추천수 리뷰수 댓글수 공감 수량 가격 평균""",
    "answer": """label sentiment polarity target class split fold status language lang
        标签 標籤 情感 라벨 레이블 감성 감정""",
}
_CAMEL_HUMP = re.compile(r"(?<=[a-z])(?=[A-Z])")
_PART = re.compile(r"[a-z]+|\d+|[^\W\da-z_]+")
_HAN = re.compile(r"[\u3400-\u9fff]+")
_SPACED_WORD = re.compile(r"[^\W\d_\u3400-\u9fff]+")


def name_key(name: object) -> str:
    """A name without its case, spacing and punctuation."""
    return "".join(_parts(name)) or str(name).strip()


def distinct_names(names: Sequence[Hashable]) -> list[Hashable]:
    """Give each blank or repeated name one of its own, from its position."""
    taken = set(names)
    labels: dict[Hashable, None] = {}
    for position, name in enumerate(names, 1):
        if name == "" or name in labels:
            name = f"{name or 'column'}_{position}"
            while name in taken:
                name += "_"
            taken.add(name)
        labels[name] = None
    return list(labels)


def _parts(name: object) -> list[str]:
    spaced = _CAMEL_HUMP.sub(" ", unicodedata.normalize("NFKC", str(name)[:200]))
    return _PART.findall(spaced.casefold())


@cache
def _words(role: str) -> list[str]:
    return [word.replace("_", "") for word in _WORDS[role].split()]


def is_name_of(role: str, name: object) -> bool:
    """Whether the whole name is a usual one for the role."""
    key = name_key(name)
    return key in _words(role) or key.removesuffix("s") in _words(role)


def hint(role: str, name: object) -> float:
    """How strongly a name suggests a role: 0 for not at all, else from 1 to 2.

    >>> hint("rating", "得分") > hint("rating", "Star Rating (1-5)") > hint("rating", "started")
    True
    """
    parts = _parts(name)
    key = "".join(parts)
    terms = {*parts, *map(str.__add__, parts, parts[1:]), key}
    terms |= {term.removesuffix("s") for term in terms}
    words = _words(role)
    for rank, word in enumerate(words):
        # Chinese and Korean names have no spaces between their words.
        if word in terms or (not word.isascii() and word in key):
            return 1.5 + 0.5 * is_name_of(role, name) - 0.5 * rank / len(words)
    return 0.0


def count_words(text: str) -> float:
    """Roughly how many words a cell holds, in any script."""
    han = 0 if text.isascii() else sum(map(len, _HAN.findall(text)))
    return len(_SPACED_WORD.findall(text)) + 0.6 * han
